#include "model/compare/query_constants.h"

#include "model/query/walk.h"

#include <algorithm>
#include <map>

namespace joinlens {

namespace {

constexpr int largestSize = 2000;
constexpr std::size_t mostAmounts = 16;

/// Tells which expressions grow with the number of rows, also through subqueries.
class RowCounters {
public:
    explicit RowCounters(const BoundQuery& query) : m_query(query) {}

    bool countsRows(ExprId id)
    {
        if (const auto [known, isNew] = m_known.try_emplace(id, false); !isNew)
            return known->second;
        const Expr& expr = m_query[id];
        bool counts = std::ranges::any_of(expr.operands, [this](ExprId operand) { return countsRows(operand); });
        if (const Call* call = expr.as<Call>()) {
            for (const char* name : {"count", "count_if", "sum", "row_number", "rank", "dense_rank", "array_agg"})
                counts = counts || call->is(name);
        } else if (const auto* subquery = expr.as<Subquery>(); subquery && subquery->kind == SubqueryKind::Scalar) {
            counts = isCounted(subquery->block, 0);
        } else if (const auto* column = expr.as<ColumnRef>(); column && m_query[column->relation].readsBlock()) {
            counts = isCounted(m_query[column->relation].block, static_cast<std::size_t>(column->column));
        }
        return m_known[id] = counts;
    }

private:
    bool isCounted(BlockId id, std::size_t column)
    {
        const Block& block = m_query[id];
        if (block.kind == BlockKind::Select)
            return column < block.columns.size() && countsRows(block.columns[column].expr);
        return std::ranges::any_of(block.branches, [&](BlockId branch) { return isCounted(branch, column); });
    }

    const BoundQuery& m_query;
    std::map<ExprId, bool> m_known;
};

std::optional<double> numberWritten(const BoundQuery& query, std::optional<ExprId> id)
{
    const auto* literal = id ? query[asWritten(query, *id)].as<Literal>() : nullptr;
    return literal && literal->value.view().isNumber() ? std::optional(literal->value.view().number()) : std::nullopt;
}

}  // namespace

void QueryConstants::read(const BoundQuery& query, const ConstantReader& constant)
{
    const auto addSize = [this](double size) {
        if (size >= 2 && size <= largestSize && sizes.size() < mostAmounts)
            sizes.insert(static_cast<int>(size));
    };
    const auto addNumber = [this](const Value& number) {
        if (numbers.size() < mostAmounts)
            appendOnce(numbers, number);
    };
    for (const Block& block : query.blocks) {
        const double skipped = numberWritten(query, block.offset).value_or(0);
        addSize(skipped);
        addSize(skipped + numberWritten(query, block.limit).value_or(0));
    }
    RowCounters counters(query);
    for (const ExprId id : query.expressions.ids()) {
        const Expr& expr = query[id];
        if (const auto* literal = expr.as<Literal>(); literal && literal->value.view().isNumber())
            addNumber(literal->value);
        if (expr.type == TypeKind::Interval && expr.relationMask == 0 && !expr.hasCall && !expr.hasSubquery
            && spans.size() < mostAmounts) {
            const std::optional<Value> value = constant(query, id);
            if (const std::optional<Interval> span = value ? parseInterval(value->view().bytes) : std::nullopt)
                spans.push_back(*span);
        }
        const bool isWindow = expr.as<Call>() && expr.as<Call>()->isWindow();
        if (!isWindow && std::ranges::none_of(expr.operands, [&](ExprId part) { return counters.countsRows(part); }))
            continue;
        for (const ExprId operand : expr.operands) {
            const double bound = numberWritten(query, operand).value_or(0);
            addSize(bound);
            // A sum that is too large for one value, or for as many rows.
            if (bound > largestSize) {
                addSize(10);
                addNumber(Value::ofReal(bound / 10));
            }
        }
    }
}

}  // namespace joinlens
