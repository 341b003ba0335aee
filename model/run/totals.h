#pragma once

#include "model/run/counts.h"

#include <map>
#include <vector>

namespace joinlens {

struct TotalStep {
    Passage passage;
    Value dropped;
    Value repeated;
    Value filtered = {};  // The part of `dropped` that a filter removed, here or on the other side of a join.
    /// Parts of `dropped` by the join at fault: where a key has no partner, or which padded the rows that are dropped.
    /// What a later test would have dropped anyway is no join's fault.
    std::map<JoinId, Value> lostBy = {};
};

/// How a SUM or a COUNT changes on the way from its table to the aggregate.
struct Total {
    ExprId aggregate{};
    Source table;  // For a product of several tables' columns, the join that brings them together.
    Value start = {};
    Value end = {};
    Value padded = {};  // What padded rows add, as in SUM(COALESCE(b.x, 1)).
    std::vector<TotalStep> steps = {};
};

/// A SUM or AVG of DISTINCT that takes different rows of one group for one.
struct Merging {
    ExprId aggregate{};
    Value merged = {};  // Over all groups together.
    Value eachRowOnce = {};
    std::vector<std::string> labels = {};  // Of the first two such rows.
};

/// An aggregate that reads some rows more than once within one group.
struct Inflation {
    ExprId aggregate{};
    RelationId table{};
    Count extraRows = 0;
    Value withRepeats = {};  // Over all groups together.
    Value withoutRepeats = {};
    std::vector<std::pair<JoinId, Side>> causes = {};  // Each join that repeats them, and the side that they are on.
};

}  // namespace joinlens
