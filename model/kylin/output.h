#pragma once

#include "model/base/tone.h"
#include "model/kylin/workload.h"
#include "model/types/json_writer.h"

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace joinlens::kylin {

// The fields of one item of a `models` array.
void writeModel(JsonWriter& json, const Model& model);
void writeMatch(JsonWriter& json, const QueryPart& part, const Match& match, std::string_view script);

/// The first of the models that match the query either way, and the nearest of the others.
std::string modelsText(const QueryPart& part, std::size_t mostListed);
/// The grid of queries against models.
std::string workloadText(const Workload& workload);
/// "1 of 2 models matches"
std::string matchSummary(const QueryPart& part);
/// The query's joins that one model has, each with its badge. Without a model, the first that matches.
std::vector<std::pair<JoinId, Badge>> joinsInModel(const QueryPart& part, std::optional<std::size_t> model);

}  // namespace joinlens::kylin
