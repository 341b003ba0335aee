#include "model/evaluate/totals.h"

#include "model/data/key_groups.h"
#include "model/evaluate/sql_functions.h"
#include "model/query/walk.h"

#include <cmath>

namespace joinlens {

namespace {

/// The way of an aggregate's rows: from the innermost relation that its argument comes from, up to the grouping.
struct Route {
    std::vector<std::pair<RelationId, std::vector<ColumnRef>>> relations;  // Outermost first, with the columns read.
    std::vector<Flow> flows;
    const StageRun* grouping = nullptr;
};

long double amountOf(ValueView value)
{
    return value.kind == ValueKind::Integer ? static_cast<long double>(value.integer) : numberOf(value);
}

// The columns that a subquery computes these from, if it passes its rows on one by one and they are of one relation.
std::vector<ColumnRef> columnsBehind(const BoundQuery& query, const std::vector<ColumnRef>& columns)
{
    const Relation& relation = query[columns[0].relation];
    if (!relation.readsBlock())
        return {};
    const Block& block = query[relation.block];
    if (block.kind != BlockKind::Select || block.repeats() || block.grouped || block.distinct || !block.windows.empty())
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
    for (; !columns.empty(); columns = descend ? columnsBehind(query, columns) : std::vector<ColumnRef>())
        route.relations.emplace_back(columns[0].relation, columns);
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
    const Expr& expr = evaluator.query()[aggregate];
    const ColumnView values = evaluator.values(rows, expr.operands[0], Coercion::None);
    const std::optional<ExprId>& filter = expr.as<Call>()->clauses->filter;
    const std::vector<char> passed = evaluator.passes(rows, filter ? std::vector{*filter} : std::vector<ExprId>());
    Column argument;
    argument.reserve(rows->size());
    for (std::size_t row = 0; row < rows->size(); ++row)
        argument.append(passed[row] != 0 ? values[row] : ValueView());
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

long double sumOf(const Column& values)
{
    long double sum = 0;
    for (std::size_t row = 0; row < values.size(); ++row)
        sum += amountOf(values[row]);
    return sum;
}

Total totalAlong(Evaluator& evaluator, const QueryRun& run, ExprId aggregate, const Route& route)
{
    const Column values = argumentOver(evaluator, tableRowsAsSeen(evaluator, run, route), aggregate);
    Total total{aggregate,
                route.relations.back().first,
                sumOf(values),
                sumOf(argumentOver(evaluator, route.grouping->input, aggregate)),
                0,
                {}};
    long double running = total.start;
    SharedRows tableRows;
    for (const Flow& flow : route.flows) {
        evaluator.progress().check();
        const auto* stage = std::get_if<StageId>(&flow.to);
        if (stage ? run.blocks[stage->block].stages[stage->index].stage.kind != StageKind::Sort
                  : std::holds_alternative<JoinId>(flow.to)) {
            TotalStep step{flow, 0, 0, tableRows};
            const RowNumbers copies = copiesThrough(run, flow);
            for (std::size_t row = 0; row < copies.size(); ++row) {
                const RowNumber tableRow = tableRows ? (*tableRows)[row] : static_cast<RowNumber>(row);
                if (copies[row] != 1 && tableRow != noRow)
                    (copies[row] == 0 ? step.dropped : step.repeated) +=
                        amountOf(values[tableRow]) * std::max(copies[row] - 1, 1);
            }
            running += step.repeated - step.dropped;
            total.steps.push_back(std::move(step));
        }
        tableRows = compose(tableRows, flow.sources);
    }
    const bool explained =
        std::abs(total.end - running) <= 1e-12L * std::max(std::abs(total.start), std::abs(total.end));
    total.padded = explained ? 0 : total.end - running;
    return total;
}

// SUM(CASE WHEN o.late THEN 1 ELSE 0 END) counts the joined rows, as COUNT(*) does.
bool carriesColumnValue(const BoundQuery& query, ExprId id)
{
    const Expr& expr = query[id];
    if (!expr.is(Op::Case) && !expr.is(Op::SimpleCase) && !(expr.as<Call>() && expr.as<Call>()->is("if")))
        return expr.relationMask != 0 && expr.type != Type::Boolean;
    for (std::size_t i = expr.is(Op::SimpleCase) ? 2 : 1; i < expr.operands.size(); i += 2) {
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
    Inflation inflation{aggregate, table, 0, 0, 0, {}};
    std::vector<char> causes(route->flows.size());
    long double extra = 0;
    std::size_t counted = 0;
    for (RowNumber row = 0; row < std::ssize(suspect); ++row) {
        counted += values[row].isNull() ? 0 : 1;
        const RowNumber first = suspect[row] != 0 ? copies.firstRows()[copies.groupOf()[row]] : row;
        if (first == row)
            continue;
        ++inflation.extraRows;
        extra += amountOf(values[row]);
        if (const auto flow = splittingFlow(*route, first, row))
            causes[*flow] = 1;
    }
    for (std::size_t i = 0; i < causes.size(); ++i) {
        if (const auto* join = std::get_if<JoinId>(&route->flows[i].to); join && causes[i] != 0)
            inflation.causes.emplace_back(*join,
                                          stepOf(query[*join].left) == route->flows[i].from ? Side::Left : Side::Right);
    }
    const Call& call = *query[aggregate].as<Call>();
    const auto figure = [&call](long double sum, std::size_t rows) {
        return call.is("count") ? rows : (call.is("avg") ? sum / rows : sum);
    };
    inflation.withRepeats = figure(sumOf(values), counted);
    inflation.withoutRepeats = figure(sumOf(values) - extra, counted - inflation.extraRows);
    return inflation.causes.empty() ? std::nullopt : std::optional(inflation);
}

}  // namespace

Value amountValue(long double amount)
{
    if (amount == std::floor(amount) && std::abs(amount) < 9e18L)
        return Value::ofInteger(static_cast<std::int64_t>(amount));
    return Value::ofReal(static_cast<double>(amount));
}

std::vector<Total> totalsOf(Evaluator& evaluator, const QueryRun& run)
{
    const BoundQuery& query = evaluator.query();
    const Block& root = query[query.root];
    std::vector<ExprId> sums;
    for (const OutputColumn& column : root.kind == BlockKind::Select ? root.columns : std::vector<OutputColumn>()) {
        walk(query, column.expr, [&](ExprId id) {
            const auto* call = query[id].as<Call>();
            if (call && call->isAggregate() && call->is("sum") && !call->clauses->distinct
                && query[id].type != Type::Interval && relationsIn(query, id).size() == 1)
                sums.push_back(id);
            return true;
        });
    }
    std::vector<Total> totals;
    for (const ExprId sum : sums) {
        if (const std::optional<Route> route = routeOf(query, run, sum, true))
            totals.push_back(totalAlong(evaluator, run, sum, *route));
    }
    return totals;
}

std::vector<Inflation> inflationsOf(Evaluator& evaluator, const QueryRun& run)
{
    const BoundQuery& query = evaluator.query();
    std::vector<Inflation> inflations;
    for (const BlockId block : query.joins.empty() ? std::vector<BlockId>() : query.bottomUp) {
        std::vector<ExprId> seen;
        for (const ExprId id : query[block].aggregates) {
            const Call& call = *query[id].as<Call>();
            const bool counts =
                call.is("count") && call.argumentCount == 1 && query[query[id].operands[0]].as<ColumnRef>();
            const bool adds = (call.is("sum") || call.is("avg")) && carriesColumnValue(query, query[id].operands[0]);
            if (call.clauses->distinct || !(counts || adds) || containsShape(query, seen, id))
                continue;
            seen.push_back(id);
            if (std::optional<Inflation> inflation = inflationOf(evaluator, run, id))
                inflations.push_back(std::move(*inflation));
        }
    }
    return inflations;
}

}  // namespace joinlens
