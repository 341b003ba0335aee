#pragma once

#include "model/session/report.h"

#include <optional>
#include <string>
#include <vector>

namespace joinlens {

/// An error, or the warnings that have one cause.
struct FindingGroup {
    int number = 0;                          // From 1.
    std::vector<const Diagnostic*> members;  // The most specific first.
    std::string headline;
    std::optional<JoinId> join = {};
    std::optional<Effect> effect = {};
    Count extent = 0;
};

/// Errors first; then by their effect on the totals, by the rows that they harm, and in text order.
std::vector<FindingGroup> findingGroups(const QueryReport& query);
/// For each of the query's diagnostics, its group's number. 0 for a notice.
std::vector<int> findingNumbers(const QueryReport& query);
/// "+556,657", "−24,394"
std::string effectText(const Effect& effect);

}  // namespace joinlens
