#pragma once

#include "model/run/counts.h"

#include <vector>

namespace joinlens {

struct TotalStep {
    Passage passage;
    Value dropped;
    Value repeated;
};

/// How a SUM changes on the way from its table to the aggregate.
struct Total {
    ExprId aggregate{};
    RelationId table{};
    Value start = {};
    Value end = {};
    Value padded = {};  // What padded rows add, as in SUM(COALESCE(b.x, 1)).
    std::vector<TotalStep> steps = {};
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
