#pragma once

#include "model/ksqldb/report.h"
#include "model/types/json_writer.h"

#include <functional>
#include <string>

namespace joinlens::ksqldb {

/// The fields of a query's `ksqldb` object. `writePlace` writes those of a place in the script.
void writePlan(JsonWriter& json, const QueryPart& part, Count limit,
               const std::function<void(SourceRange)>& writePlace);
/// The items of the `outputs` array.
void writeOutputs(JsonWriter& json, const Replay& replay);

/// The test runner's `output.json`: the records of every query that writes to a topic. `replay` may be null.
std::string testRunnerOutputs(const Replay* replay);
/// Each record with what it emitted and why, and how that differs from plain SQL. `part` may be null.
std::string replayText(const QueryPart* part, Count limit);

}  // namespace joinlens::ksqldb
