// Suggestions for joining the tables of a report. They read all rows that are at hand, and throw `Interrupted`.

#pragma once

#include "model/run/suggestions.h"
#include "model/session/report.h"

#include <vector>

namespace joinlens {

std::vector<Suggestion> suggestionsFor(const Report& report, TableId first, TableId second, const Progress& progress);
/// For the join whose ON ends just before the offset: between its table and each earlier one. Empty if there is none.
std::vector<Suggestion> suggestionsAt(const Report& report, int offset, const Progress& progress);

}  // namespace joinlens
