#include "model/backends/memory/totals.h"

#include "model/backends/memory/computations.h"
#include "model/backends/memory/stage_steps.h"
#include "model/columns/key_groups.h"
#include "model/query/describe.h"
#include "model/query/walk.h"
#include "model/types/sum.h"

#include <fmt/core.h>

namespace joinlens {

namespace {

/// The way of an aggregate's rows: from the innermost relation that its argument comes from, up to the grouping.
struct Route {
    std::vector<std::pair<RelationId, std::vector<ColumnRef>>> relations;  // Outermost first, with the columns read.
    std::vector<Flow> flows;
    const StageRun* grouping = nullptr;
};

void addAmount(Sum& sum, ValueView amount, std::int64_t times = 1)
{
    if (amount.isNull() || amount.isNumber())
        sum.add(amount, times);
    else
        sum.add(looseNumber(amount).view(), times);
}

// The columns that a subquery computes these from, if it passes its rows on one by one and they are of one relation.
std::vector<ColumnRef> columnsBehind(const BoundQuery& query, const std::vector<ColumnRef>& columns)
{
    const Relation& relation = query[columns[0].relation];
    if (!relation.readsBlock())
        return {};
    const Block& block = query[relation.block];
    if (block.kind != BlockKind::Select || block.repeats() || block.grouped || block.distinct || !block.windows.empty()
        || !block.expansions.empty())
        return {};
    std::vector<ColumnRef> behind;
    for (const ColumnRef column : columns) {
        const ExprId id = block.columns[column.column].expr;
        if (query[id].hasSubquery || query[id].unpredictable)
            return {};
        for (const ColumnRef inner : columnsIn(query, id))
            appendOnce(behind, inner);
    }
    const auto sameRelation = [&behind](ColumnRef column) { return column.relation == behind[0].relation; };
    return std::ranges::all_of(behind, sameRelation) ? behind : std::vector<ColumnRef>();
}

std::optional<Route> routeOf(const BoundQuery& query, const QueryRun& run, ExprId aggregate, bool descend)
{
    const BlockRun& owner = run.blocks[query[aggregate].as<Call>()->owner];
    const auto grouping =
        std::ranges::find(owner.stages, StageKind::Group, [](const StageRun& stage) { return stage.stage.kind; });
    std::vector<ColumnRef> columns = columnsIn(query, aggregate);
    if (grouping == owner.stages.end() || columns.empty() || query[aggregate].unpredictable)
        return std::nullopt;
    Route route;
    route.grouping = &*grouping;
    while (!columns.empty()) {
        route.relations.emplace_back(columns[0].relation, columns);
        if (!descend)
            break;
        columns = columnsBehind(query, columns);
    }
    for (auto level = route.relations.rbegin(); level != route.relations.rend(); ++level) {
        Step at = level->first;
        if (level != route.relations.rbegin())
            route.flows.push_back({query[level->first].block, at});
        for (const Flow& flow : flowsOf(query, run, query[level->first].owner)) {
            if (flow.from != at)
                continue;
            if (flow.targets)
                break;
            route.flows.push_back(flow);
            at = flow.to;
        }
    }
    return route;
}

// The aggregate's argument for each row; NULL where its FILTER fails.
Column argumentOver(Evaluator& evaluator, const SharedRowSet& rows, ExprId aggregate)
{
    AggregateInputs inputs(evaluator, rows, aggregate, {evaluator.query()[aggregate].operands[0]});
    Column argument;
    argument.reserve(rows->size());
    for (RowNumber row = 0; row < static_cast<RowNumber>(rows->size()); ++row) {
        const std::optional<Values> values = inputs.at(row);
        argument.append(values ? values->front() : ValueView());
    }
    return argument;
}

// Every row of the innermost table, as the outermost relation would show it if nothing came between.
SharedRowSet tableRowsAsSeen(Evaluator& evaluator, const QueryRun& run, const Route& route)
{
    const BoundQuery& query = evaluator.query();
    SharedRowSet rows = run.relations[route.relations.back().first];
    for (auto level = route.relations.rbegin() + 1; level != route.relations.rend(); ++level) {
        const Block& block = query[query[level->first].block];
        Columns columns(block.columns.size());
        for (const ColumnRef column : level->second)
            columns[column.column] = evaluator.values(rows, block.columns[column.column].expr, Coercion::None);
        rows = RowSet::of(level->first, tableOf(std::move(columns), rows->size()));
    }
    return rows;
}

Sum sumOf(const Column& values)
{
    Sum sum;
    for (std::size_t row = 0; row < values.size(); ++row)
        addAmount(sum, values[row]);
    return sum;
}

TotalStep stepAlong(const QueryRun& run, const Flow& flow, const Column& values, const SharedRows& tableRows)
{
    Sum dropped;
    Sum repeated;
    const RowNumbers copies = copiesThrough(run, flow);
    for (std::size_t row = 0; row < copies.size(); ++row) {
        const RowNumber tableRow = tableRows ? (*tableRows)[row] : static_cast<RowNumber>(row);
        if (copies[row] != 1 && tableRow != noRow)
            addAmount(copies[row] == 0 ? dropped : repeated, values[tableRow], std::max(copies[row] - 1, 1));
    }
    return {{flow.from, flow.to}, dropped.value(), repeated.value()};
}

// Sorting, and passing out of a subquery, change no total.
bool mayChangeRows(const QueryRun& run, Step step)
{
    if (const auto* stage = std::get_if<StageId>(&step))
        return run.blocks[stage->block].stages[stage->index].stage.kind != StageKind::Sort;
    return std::holds_alternative<JoinId>(step);
}

TracedTotal totalAlong(Evaluator& evaluator, const QueryRun& run, ExprId aggregate, const Route& route)
{
    const Column values = argumentOver(evaluator, tableRowsAsSeen(evaluator, run, route), aggregate);
    TracedTotal traced{.total = {.aggregate = aggregate, .table = route.relations.back().first}, .tableRows = {}};
    SharedRows tableRows;
    for (const Flow& flow : route.flows) {
        evaluator.progress().check();
        if (mayChangeRows(run, flow.to)) {
            traced.total.steps.push_back(stepAlong(run, flow, values, tableRows));
            traced.tableRows[flow.to] = tableRows;
        }
        tableRows = compose(tableRows, flow.sources);
    }
    const Column arrived = argumentOver(evaluator, route.grouping->input, aggregate);
    Sum padded;
    for (std::size_t row = 0; tableRows && row < arrived.size(); ++row) {
        if ((*tableRows)[row] == noRow)
            addAmount(padded, arrived[row]);
    }
    traced.total.start = sumOf(values).value();
    traced.total.end = sumOf(arrived).value();
    traced.total.padded = padded.value();
    return traced;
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
        addAmount(sum, call.is("count") ? ValueView::ofInteger(1) : values[row]);
    }
    return call.is("avg") ? Value::ofReal(sum.value().view().number() / static_cast<double>(count)) : sum.value();
}

// SUM(CASE WHEN o.late THEN 1 ELSE 0 END) counts the joined rows, as COUNT(*) does.
bool carriesColumnValue(const BoundQuery& query, ExprId id)
{
    const Expr& expr = query[id];
    if (!expr.is(Op::Case) && !expr.is(Op::SimpleCase) && !(expr.as<Call>() && expr.as<Call>()->is("if")))
        return expr.relationMask != 0 && expr.type != TypeKind::Boolean;
    const std::size_t firstThen = expr.is(Op::SimpleCase) ? 2 : 1;
    for (std::size_t i = firstThen; i < expr.operands.size(); i += 2) {
        if (carriesColumnValue(query, expr.operands[i]))
            return true;
    }
    return carriesColumnValue(query, expr.operands.back());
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

std::optional<Inflation> inflationOf(Evaluator& evaluator, const QueryRun& run, ExprId aggregate)
{
    const BoundQuery& query = evaluator.query();
    const std::vector<RelationId> relations = relationsIn(query, query[aggregate].operands[0]);
    const std::optional<Route> route = routeOf(query, run, aggregate, relationsIn(query, aggregate).size() == 1);
    if (!route)
        return std::nullopt;
    const SharedRowSet& input = route->grouping->input;
    SharedRows tableRows;
    for (const Flow& flow : route->flows)
        tableRows = compose(tableRows, flow.sources);
    if (!tableRows)
        return std::nullopt;

    const RelationId table = route->relations.back().first;
    RowNumbers uses(run.relations[table]->size());
    for (const RowNumber row : *tableRows) {
        if (row != noRow)
            ++uses[row];
    }
    const Column values = argumentOver(evaluator, input, aggregate);
    std::vector<char> suspect(input->size());
    for (std::size_t row = 0; row < suspect.size(); ++row)
        suspect[row] =
            static_cast<char>((*tableRows)[row] != noRow && uses[(*tableRows)[row]] > 1 && !values[row].isNull());
    if (!contains(suspect, 1))
        return std::nullopt;

    Columns identity{asColumn(route->grouping->mergedInto, input->size()), asColumn(tableRows, input->size())};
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
    const Call& call = *query[aggregate].as<Call>();
    inflation.withRepeats = figureOf(call, values, {});
    inflation.withoutRepeats = figureOf(call, values, extra);
    return inflation.causes.empty() ? std::nullopt : std::optional(inflation);
}

}  // namespace

std::vector<TracedTotal> totalsOf(Evaluator& evaluator, const QueryRun& run, Diagnostics& notices)
{
    const BoundQuery& query = evaluator.query();
    const Block& root = query[query.root];
    std::vector<ExprId> sums;
    if (root.kind != BlockKind::Select)
        return {};
    for (const OutputColumn& column : root.columns) {
        walk(query, column.expr, [&](ExprId id) {
            const auto* call = query[id].as<Call>();
            if (call && call->isAggregate() && call->is("sum") && !call->clauses->distinct
                && query[id].type != TypeKind::Interval && relationsIn(query, id).size() == 1)
                sums.push_back(id);
            return true;
        });
    }
    std::vector<TracedTotal> totals;
    for (const ExprId sum : sums) {
        try {
            if (const std::optional<Route> route = routeOf(query, run, sum, true))
                totals.push_back(blaming(query, sum, [&] { return totalAlong(evaluator, run, sum, *route); }));
        } catch (const SqlError& error) {
            notices.push_back(
                {"not-computed", Severity::Info,
                 fmt::format("{} is not traced from its table, because of rows that the query leaves out. {}",
                             describe(query, sum, 60), error.what()),
                 query[sum].range});
        }
    }
    return totals;
}

std::vector<Inflation> inflationsOf(Evaluator& evaluator, const QueryRun& run, Diagnostics& notices)
{
    const BoundQuery& query = evaluator.query();
    std::vector<Inflation> inflations;
    if (query.joins.empty())
        return inflations;
    for (const BlockId block : query.bottomUp) {
        std::vector<ExprId> seen;
        for (const ExprId id : query[block].aggregates) {
            const Call& call = *query[id].as<Call>();
            const bool counts =
                call.is("count") && call.argumentCount == 1 && query[query[id].operands[0]].as<ColumnRef>();
            const bool adds = (call.is("sum") || call.is("avg")) && query[id].type != TypeKind::Interval
                              && carriesColumnValue(query, query[id].operands[0]);
            if (call.clauses->distinct || !(counts || adds) || containsShape(query, seen, id))
                continue;
            seen.push_back(id);
            try {
                if (std::optional<Inflation> inflation =
                        blaming(query, id, [&] { return inflationOf(evaluator, run, id); }))
                    inflations.push_back(std::move(*inflation));
            } catch (const SqlError& error) {
                // If the aggregate itself could not be computed, it has a notice already.
                if (std::ranges::find(notices, error.diagnostic().range, &Diagnostic::range) == notices.end())
                    notices.push_back(
                        {"not-computed", Severity::Info,
                         fmt::format("{} is not checked for repeated rows. {}", describe(query, id, 60), error.what()),
                         query[id].range});
            }
        }
    }
    return inflations;
}

}  // namespace joinlens
