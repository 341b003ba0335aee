#pragma once

#include "model/backends/pushdown/evidence.h"

#include <optional>

namespace joinlens::pushdown {

/// Why the engine cannot have the rows at a step: it lacks a table that they need, or the script would have changed
/// one.
std::optional<SqlError> obstacleTo(const Evidence& evidence, Step step);

}  // namespace joinlens::pushdown
