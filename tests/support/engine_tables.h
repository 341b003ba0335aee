#pragma once

#include "model/session/report.h"
#include "model/session/request.h"

#include <string>
#include <string_view>

namespace joinlens::test {

/// Whether that engine, such as "duckdb" or "trino", is there to be tested.
bool hasEngine(std::string_view engine);
bool fillsTables(const BoundStatement& statement);
/// Runs those statements of the report's script in the engine. The request reaches the tables, and has no script yet.
/// Throws if the engine refuses one.
Request requestOnCopy(std::string_view engine, const Report& report);

}  // namespace joinlens::test
