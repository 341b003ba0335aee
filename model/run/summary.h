#pragma once

#include "model/run/run.h"

#include <map>
#include <optional>
#include <vector>

namespace joinlens {

struct JoinSummary {
    JoinCounts counts;
    KeySummary leftKeys;
    KeySummary rightKeys;
    Listing keyTable;
    std::vector<RecordKeying> keying = {};  // That it was asked for with.

    const KeySummary& keys(Side side) const { return side == Side::Left ? leftKeys : rightKeys; }
};

struct SubquerySummary {
    SubqueryJoin asJoin;
    JoinSummary summary;
};

/// What a report holds of a run: all that can be shown without asking for more.
struct RunSummary {
    std::optional<Diagnostic> error;
    std::map<Step, Count> rows;
    std::map<JoinId, JoinSummary> joins;
    std::map<StageId, SubquerySummary> subqueries;
    std::vector<Total> totals;
    std::vector<Total> countTotals;
    Listing result;
    std::string engine;         // As `Run` has it.
    bool isUnfinished = false;  // More is to come, and the findings may not have looked at the data yet.
};

/// `keying` has all of the query's joins in their order, or none. Throws `Interrupted`.
RunSummary summarize(const Run& run, const BoundQuery& query, const std::vector<RecordKeying>& keying,
                     const Progress& progress);

}  // namespace joinlens
