// Where the engines' own words go into the tree, the text and the JSON. Nothing else here knows the engines.

#pragma once

#include "model/base/tone.h"
#include "model/session/report.h"
#include "model/types/json_writer.h"

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace joinlens {

/// On a table, a join, or the result.
Remarks engineRemarksOn(const QueryReport& query, Step step);
/// The joins that light up, each with its badge. Without a model, those of the first that matches.
std::vector<std::pair<JoinId, Badge>> joinsInModel(const QueryReport& query, std::optional<std::size_t> model);
/// Whether an engine gives other rows than SQL, so that SQL's must be labelled.
bool hasEngineAnswer(const QueryReport& query);
/// The records that the engine emits. Null if there is no replay.
SharedGrid engineOutput(const QueryReport& query);
/// For `summaryOf`.
std::vector<std::string> enginePhrases(const QueryReport& query);

std::string replayText(const QueryReport& query, Count limit);
/// What follows one query's result, and what follows all queries.
std::string engineText(const Report& report, const QueryReport& query);
std::string engineText(const Report& report);
/// A test runner's `output.json`.
std::string engineOutputFile(const Report& report);

// Each writes whole fields.
void writeModels(JsonWriter& json, const Report& report);
void writeEngineAnswers(JsonWriter& json, const QueryReport& query, Count limit,
                        const std::function<void(SourceRange)>& writePlace);
void writeEngineOutputs(JsonWriter& json, const Report& report);

}  // namespace joinlens
