// What totals and inflations share.

#pragma once

#include "model/backends/memory/evaluator.h"
#include "model/types/sum.h"

namespace joinlens {

void addAmount(Sum& sum, ValueView amount, std::int64_t times = 1);
/// What each row adds to the aggregate: its argument, or 1 for a COUNT. NULL where its FILTER fails.
Column amountsOver(Evaluator& evaluator, const SharedRowSet& rows, ExprId aggregate);
/// Null if the aggregate's block did not get that far.
const StageRun* groupingOf(const BoundQuery& query, const QueryRun& run, ExprId aggregate);

}  // namespace joinlens
