#include "model/backends/memory/inflations.h"

#include "model/backends/memory/amounts.h"
#include "model/backends/memory/computations.h"
#include "model/backends/memory/routes.h"
#include "model/backends/memory/row_labels.h"
#include "model/backends/memory/stage_steps.h"
#include "model/columns/key_groups.h"
#include "model/query/describe.h"
#include "model/query/walk.h"
#include "model/run/aggregates.h"

#include <fmt/core.h>

namespace joinlens {

namespace {

/// `term` is the aggregate's argument, or a part of it.
std::optional<Route> routeOf(const BoundQuery& query, const QueryRun& run, ExprId aggregate, ExprId term)
{
    const std::vector<RelationId> relations = carriedRelations(query, term);
    const std::vector<ColumnRef> columns = carriedColumns(query, aggregate, term);
    if (!groupingOf(query, run, aggregate) || columns.empty() || query[aggregate].unpredictable)
        return std::nullopt;
    return routeOf(query, run, relations[0], columns, relations.size() == 1 ? Descent::RowByRow : Descent::None);
}

// What the aggregate would be, over all groups together, without the rows that are marked.
Value figureOf(const Call& call, const Column& values, const std::vector<char>& leftOut)
{
    Sum sum;
    std::int64_t count = 0;
    for (std::size_t row = 0; row < values.size(); ++row) {
        if (values[row].isNull() || (!leftOut.empty() && leftOut[row] != 0))
            continue;
        ++count;
        addAmount(sum, values[row]);
    }
    return call.is("avg") ? Value::ofReal(sum.value().view().number() / static_cast<double>(count)) : sum.value();
}

Value lessRepeats(const Value& total, const ColumnView& amounts, const std::vector<char>& repeated)
{
    Sum sum;
    sum.add(total.view());
    for (std::size_t row = 0; row < repeated.size(); ++row) {
        if (repeated[row] != 0)
            addAmount(sum, amounts[row], -1);
    }
    return sum.value();
}

ColumnView asColumn(const SharedRows& rows, std::size_t count)
{
    Column column;
    column.reserve(count);
    for (std::size_t row = 0; row < count; ++row)
        column.append(ValueView::ofInteger(rows ? (*rows)[row] : static_cast<RowNumber>(row)));
    return viewOf(std::move(column));
}

// The join at which two rows were still one.
std::optional<std::size_t> splittingFlow(const Route& route, RowNumber a, RowNumber b)
{
    for (std::size_t i = route.flows.size(); i-- > 0 && a != noRow && b != noRow;) {
        a = route.flows[i].sourceOf(a);
        b = route.flows[i].sourceOf(b);
        if (a == b && a != noRow)
            return i;
    }
    return std::nullopt;
}

std::optional<Inflation> inflationBy(Evaluator& evaluator, const QueryRun& run, ExprId aggregate, ExprId term)
{
    const BoundQuery& query = evaluator.query();
    const Call& call = *query[aggregate].as<Call>();
    const std::vector<RelationId> relations = carriedRelations(query, term);
    const std::optional<Route> route = routeOf(query, run, aggregate, term);
    if (!route)
        return std::nullopt;
    const StageRun& grouping = *groupingOf(query, run, aggregate);
    const SharedRowSet& input = grouping.input;
    const SharedRows tableRows = route->startRows();
    if (!tableRows)
        return std::nullopt;

    const RelationId table = route->origin();
    RowNumbers uses(run.relations[table]->size());
    for (const RowNumber row : *tableRows) {
        if (row != noRow)
            ++uses[row];
    }
    const Column values = amountsOver(evaluator, input, aggregate);
    // The ELSE 0 of a condition on another table is not the row's amount.
    const bool skipsZeros = relationsIn(query, term).size() > relations.size();
    std::vector<char> suspect(input->size());
    for (std::size_t row = 0; row < suspect.size(); ++row) {
        const bool counts =
            !values[row].isNull() && !(skipsZeros && values[row].isNumber() && values[row].number() == 0);
        suspect[row] = static_cast<char>(counts && (*tableRows)[row] != noRow && uses[(*tableRows)[row]] > 1);
    }
    if (!contains(suspect, 1))
        return std::nullopt;

    Columns identity{asColumn(grouping.mergedInto, input->size()), asColumn(tableRows, input->size())};
    for (std::size_t i = 1; i < relations.size(); ++i)
        identity.push_back(asColumn(input->rowsOf(relations[i]).second, input->size()));
    const KeyGroups copies(std::move(identity), input->size(), evaluator.progress(), suspect);
    Inflation inflation{.aggregate = aggregate, .table = table};
    std::vector<char> causes(route->flows.size());
    std::vector<char> extra(suspect.size());
    for (RowNumber row = 0; row < std::ssize(suspect); ++row) {
        const RowNumber first = suspect[row] != 0 ? copies.firstRows()[copies.groupOf()[row]] : row;
        if (first == row)
            continue;
        ++inflation.extraRows;
        extra[row] = 1;
        if (const auto flow = splittingFlow(*route, first, row))
            causes[*flow] = 1;
    }
    for (std::size_t i = 0; i < causes.size(); ++i) {
        if (const auto* join = std::get_if<JoinId>(&route->flows[i].to); join && causes[i] != 0)
            inflation.causes.emplace_back(*join, sideOf(query, Passage{route->flows[i].from, *join}));
    }
    if (inflation.causes.empty())
        return std::nullopt;
    inflation.withRepeats = figureOf(call, values, {});
    inflation.withoutRepeats = term == query[aggregate].operands[0]
                                   ? figureOf(call, values, extra)
                                   : lessRepeats(inflation.withRepeats, evaluator.values(input, {term}).at(0), extra);
    return inflation;
}

std::optional<Inflation> inflationOf(Evaluator& evaluator, const QueryRun& run, ExprId aggregate)
{
    for (const ExprId term : repeatableTerms(evaluator.query(), aggregate)) {
        if (std::optional<Inflation> inflation = inflationBy(evaluator, run, aggregate, term))
            return inflation;
    }
    return std::nullopt;
}

// Marks each row whose key an earlier row has.
std::vector<char> laterCopies(const KeyGroups& groups)
{
    std::vector<char> later(groups.groupOf().size(), 1);
    for (const RowNumber row : groups.firstRows())
        later[row] = 0;
    return later;
}

std::optional<Merging> mergingOf(Evaluator& evaluator, const QueryRun& run, ExprId aggregate)
{
    const BoundQuery& query = evaluator.query();
    const std::optional<Route> route = routeOf(query, run, aggregate, query[aggregate].operands[0]);
    const SharedRows tableRows = route ? route->startRows() : nullptr;
    const auto passesJoin = [](const Flow& flow) { return std::holds_alternative<JoinId>(flow.to); };
    if (!route || !tableRows || relationsIn(query, aggregate).size() != 1
        || std::ranges::none_of(route->flows, passesJoin))
        return std::nullopt;
    const StageRun& grouping = *groupingOf(query, run, aggregate);
    const std::size_t size = grouping.input->size();
    const ColumnView values = viewOf(amountsOver(evaluator, grouping.input, aggregate));
    const ColumnView groups = asColumn(grouping.mergedInto, size);
    const KeyGroups byValue({groups, values}, size, evaluator.progress());
    const std::vector<char> sameValue = laterCopies(byValue);
    const std::vector<char> sameRow =
        laterCopies(KeyGroups({groups, asColumn(tableRows, size)}, size, evaluator.progress()));
    for (std::size_t row = 0; row < size; ++row) {
        const RowNumber first = (*tableRows)[byValue.firstRows()[byValue.groupOf()[row]]];
        const Call& call = *query[aggregate].as<Call>();
        // Equal zeros change no sum.
        const bool matters = !values[row].isNull() && (call.is("avg") || values[row].number() != 0);
        if (sameValue[row] == 0 || sameRow[row] != 0 || !matters || first == noRow || (*tableRows)[row] == noRow)
            continue;
        const RowLabeller labeller(query, run, route->origin());
        return Merging{aggregate,
                       figureOf(call, *values.values, sameValue),
                       figureOf(call, *values.values, sameRow),
                       {labeller.label(first), labeller.label((*tableRows)[row])}};
    }
    return std::nullopt;
}

template <typename Found>
std::vector<Found> checkAggregates(Evaluator& evaluator, const QueryRun& run, Diagnostics& notices, bool distinct,
                                   std::optional<Found> (*check)(Evaluator&, const QueryRun&, ExprId))
{
    const BoundQuery& query = evaluator.query();
    std::vector<Found> all;
    for (const ExprId id : aggregatesToCheck(query, distinct)) {
        try {
            if (std::optional<Found> found = blaming(query, id, [&] { return check(evaluator, run, id); }))
                all.push_back(std::move(*found));
        } catch (const SqlError& error) {
            // If the aggregate itself could not be computed, it has a notice already.
            if (std::ranges::find(notices, error.diagnostic().range, &Diagnostic::range) == notices.end())
                notices.push_back(
                    {"not-computed", Severity::Info,
                     fmt::format("{} is not checked for repeated rows. {}", describe(query, id, 60), error.what()),
                     query[id].range});
        }
    }
    return all;
}

}  // namespace

std::vector<Inflation> inflationsOf(Evaluator& evaluator, const QueryRun& run, Diagnostics& notices)
{
    return checkAggregates(evaluator, run, notices, false, inflationOf);
}

std::vector<Merging> mergingsOf(Evaluator& evaluator, const QueryRun& run, Diagnostics& notices)
{
    return checkAggregates(evaluator, run, notices, true, mergingOf);
}

}  // namespace joinlens
