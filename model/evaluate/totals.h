#pragma once

#include "model/evaluate/evaluator.h"
#include "model/evaluate/flows.h"

namespace joinlens {

struct TotalStep {
    Flow flow;
    long double dropped = 0;
    long double repeated = 0;
    SharedRows tableRows;  // For each row going in, the row of the total's table that is in it.
};

/// How a SUM changes on the way from its table to the aggregate.
struct Total {
    ExprId aggregate{};
    RelationId table{};
    long double start = 0;
    long double end = 0;
    long double padded = 0;  // What padded rows add, as in SUM(COALESCE(b.x, 1)).
    std::vector<TotalStep> steps;
};

/// For each SUM in the query's SELECT list whose argument comes from one table.
std::vector<Total> totalsOf(Evaluator& evaluator, const QueryRun& run);

/// An aggregate that reads some rows more than once within one group.
struct Inflation {
    ExprId aggregate{};
    RelationId table{};
    std::size_t extraRows = 0;
    long double withRepeats = 0;  // Over all groups together.
    long double withoutRepeats = 0;
    std::vector<std::pair<JoinId, Side>> causes;  // Each join that repeats them, and the side that they are on.
};

/// For the SUMs, AVGs and plain COUNTs of columns in every block.
std::vector<Inflation> inflationsOf(Evaluator& evaluator, const QueryRun& run);

/// Whole numbers stay whole.
Value amountValue(long double amount);

}  // namespace joinlens
