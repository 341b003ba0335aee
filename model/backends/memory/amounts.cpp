#include "model/backends/memory/amounts.h"

#include "model/backends/memory/computations.h"

#include <algorithm>

namespace joinlens {

void AmountSum::addOther(ValueView amount, std::int64_t times)
{
    if (amount.isNull() || amount.isNumber())
        m_others.add(amount, times);
    else
        m_others.add(looseNumber(amount).view(), times);
}

Value AmountSum::value() const
{
    Sum all = m_others;
    all.add(ValueView::ofInteger(m_smallIntegers));
    return all.value();
}

Amounts::Amounts(Evaluator& evaluator, const SharedRowSet& rows, ExprId aggregate)
    : m_inputs(evaluator, rows, aggregate, argumentsOf(evaluator.query()[aggregate])), m_size(rows->size()),
      m_counts(evaluator.query()[aggregate].as<Call>()->is("count"))
{
}

Value Amounts::sum() const
{
    AmountSum sum;
    for (std::size_t row = 0; row < m_size; ++row)
        sum.add((*this)[row]);
    return sum.value();
}

ColumnView Amounts::column() const
{
    Column column;
    column.reserve(m_size);
    for (std::size_t row = 0; row < m_size; ++row)
        column.append((*this)[row]);
    return viewOf(std::move(column));
}

const StageRun* groupingOf(const BoundQuery& query, const QueryRun& run, ExprId aggregate)
{
    const std::vector<StageRun>& stages = run.blocks[query[aggregate].as<Call>()->owner].stages;
    const auto grouping =
        std::ranges::find(stages, StageKind::Group, [](const StageRun& stage) { return stage.stage.kind; });
    return grouping == stages.end() ? nullptr : &*grouping;
}

}  // namespace joinlens
