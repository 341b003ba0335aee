#pragma once

#include "model/backends/memory/evaluator.h"
#include "model/backends/memory/flows.h"

namespace joinlens {

struct TotalStep {
    Flow flow;
    Value dropped;
    Value repeated;
    SharedRows tableRows;  // For each row going in, the row of the total's table that is in it.
};

/// How a SUM changes on the way from its table to the aggregate.
struct Total {
    ExprId aggregate{};
    RelationId table{};
    Value start;
    Value end;
    Value padded;  // What padded rows add, as in SUM(COALESCE(b.x, 1)).
    std::vector<TotalStep> steps;
};

/// For each SUM in the query's SELECT list whose argument comes from one table. One whose argument fails on rows that
/// the query leaves out gets a notice instead.
std::vector<Total> totalsOf(Evaluator& evaluator, const QueryRun& run, Diagnostics& notices);

/// An aggregate that reads some rows more than once within one group.
struct Inflation {
    ExprId aggregate{};
    RelationId table{};
    std::size_t extraRows = 0;
    Value withRepeats;  // Over all groups together.
    Value withoutRepeats;
    std::vector<std::pair<JoinId, Side>> causes;  // Each join that repeats them, and the side that they are on.
};

/// For the SUMs, AVGs and plain COUNTs of columns in every block.
std::vector<Inflation> inflationsOf(Evaluator& evaluator, const QueryRun& run);

}  // namespace joinlens
