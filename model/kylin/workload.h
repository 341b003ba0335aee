#pragma once

#include "model/present/grid.h"

namespace joinlens {

/// What one model does for one query, over all of its contexts.
enum class Answer { None, Part, Match, UnsoundMatch, Gain, UnsoundGain };

/// For each model.
std::vector<Answer> answersOf(const Report& report, const QueryReport& query);
/// Whether that is an answer to the whole query, under these settings.
bool answersNow(Answer answer, const kylin::Settings& settings);
/// "gain, unsound"; empty for none.
std::string_view answerName(Answer answer);

/// Whether there are several queries, and a model.
bool isWorkload(const Report& report);
/// What turning the optimization on would gain, and how much of that is unsound.
std::string workloadSummary(const Report& report);
/// A row for each query and a column for each model.
SharedGrid workloadGrid(const std::shared_ptr<const Report>& report);

}  // namespace joinlens
