#include "model/backends/memory/amounts.h"

#include "model/backends/memory/computations.h"
#include "model/backends/memory/stage_steps.h"

#include <algorithm>

namespace joinlens {

void addAmount(Sum& sum, ValueView amount, std::int64_t times)
{
    if (amount.isNull() || amount.isNumber())
        sum.add(amount, times);
    else
        sum.add(looseNumber(amount).view(), times);
}

Column amountsOver(Evaluator& evaluator, const SharedRowSet& rows, ExprId aggregate)
{
    const Expr& expr = evaluator.query()[aggregate];
    const Call& call = *expr.as<Call>();
    AggregateInputs inputs(evaluator, rows, aggregate,
                           {expr.operands.begin(), expr.operands.begin() + call.argumentCount});
    const bool counts = call.is("count");
    Column amounts;
    amounts.reserve(rows->size());
    for (RowNumber row = 0; row < static_cast<RowNumber>(rows->size()); ++row) {
        const std::optional<Values> values = inputs.at(row);
        if (!values || (!values->empty() && values->front().isNull()))
            amounts.append({});
        else
            amounts.append(counts ? ValueView::ofInteger(1) : values->front());
    }
    return amounts;
}

const StageRun* groupingOf(const BoundQuery& query, const QueryRun& run, ExprId aggregate)
{
    const std::vector<StageRun>& stages = run.blocks[query[aggregate].as<Call>()->owner].stages;
    const auto grouping =
        std::ranges::find(stages, StageKind::Group, [](const StageRun& stage) { return stage.stage.kind; });
    return grouping == stages.end() ? nullptr : &*grouping;
}

}  // namespace joinlens
