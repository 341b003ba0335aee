#include "model/backends/memory/routes.h"

#include "model/query/walk.h"

#include <algorithm>

namespace joinlens {

namespace {

bool readsOtherRows(const BoundQuery& query, ExprId id)
{
    bool found = query[id].hasSubquery || query[id].unpredictable;
    walk(query, id, [&](ExprId part) {
        const auto* call = query[part].as<Call>();
        found = found || (call && (call->isAggregate() || call->isWindow()));
        return query[part].hasCall && !found;
    });
    return found;
}

bool canDescend(const BoundQuery& query, const Relation& relation, Descent descent)
{
    if (descent == Descent::None || !relation.readsBlock())
        return false;
    const Block& block = query[relation.block];
    if (block.kind != BlockKind::Select || !block.from || block.repeats() || !block.expansions.empty()
        || block.hasGroupingSets())
        return false;
    return descent == Descent::ThroughGroups || (!block.grouped && !block.distinct && block.windows.empty());
}

// The columns that a subquery computes these from. Empty unless they are of one relation.
std::vector<ColumnRef> columnsBehind(const BoundQuery& query, const Block& block, const std::vector<ColumnRef>& columns)
{
    std::vector<ColumnRef> behind;
    for (const ColumnRef column : columns) {
        const ExprId id = block.columns[column.column].expr;
        if (readsOtherRows(query, id))
            return {};
        for (const ColumnRef inner : columnsIn(query, id))
            appendOnce(behind, inner);
    }
    const auto sameRelation = [&behind](ColumnRef column) { return column.relation == behind[0].relation; };
    return std::ranges::all_of(behind, sameRelation) ? behind : std::vector<ColumnRef>();
}

}  // namespace

SharedRows Route::startRows() const
{
    SharedRows rows;
    for (const Flow& flow : flows)
        rows = compose(rows, flow.sources);
    return rows;
}

std::vector<Flow> flowsBetween(const BoundQuery& query, const QueryRun& run, BlockId block, Step start,
                               std::optional<Step> end)
{
    std::vector<Flow> flows;
    for (const Flow& flow : flowsOf(query, run, block)) {
        if (flow.from != start)
            continue;
        if (end ? start == *end : flow.targets != nullptr)
            break;
        flows.push_back(flow);
        start = flow.to;
    }
    return flows;
}

Route routeOf(const BoundQuery& query, const QueryRun& run, RelationId relation, std::vector<ColumnRef> columns,
              Descent descent, std::optional<Step> end)
{
    Route route;
    route.relations.emplace_back(relation, columns);
    while (canDescend(query, query[route.origin()], descent)) {
        const Block& block = query[query[route.origin()].block];
        if (columns.empty()) {
            route.relations.emplace_back(relationsUnder(query, block.from.value()).front(), columns);
            continue;
        }
        columns = columnsBehind(query, block, columns);
        if (columns.empty())
            break;
        route.relations.emplace_back(columns[0].relation, columns);
    }
    for (auto level = route.relations.rbegin(); level != route.relations.rend(); ++level) {
        const BlockId owner = query[level->first].owner;
        if (level != route.relations.rbegin())
            route.flows.push_back({query[level->first].block, level->first});
        append(route.flows,
               flowsBetween(query, run, owner, level->first, level->first == relation ? end : Step(owner)));
    }
    return route;
}

std::optional<Route> keyRoute(const BoundQuery& query, const QueryRun& run, JoinId join, Side side, Descent descent)
{
    std::vector<ColumnRef> columns;
    for (const JoinKey& key : run.joins[join].value().keys) {
        if (query[key.on(side)].hasSubquery)
            return std::nullopt;
        for (const ColumnRef column : columnsIn(query, key.on(side)))
            appendOnce(columns, column);
    }
    const auto isElsewhere = [&columns](ColumnRef column) { return column.relation != columns[0].relation; };
    if (columns.empty() || std::ranges::any_of(columns, isElsewhere))
        return std::nullopt;
    return routeOf(query, run, columns[0].relation, columns, descent, stepOf(query[join].input(side)));
}

SharedRowSet originRowsAsSeen(Evaluator& evaluator, const QueryRun& run, const Route& route)
{
    const BoundQuery& query = evaluator.query();
    SharedRowSet rows = run.relations[route.origin()];
    for (auto level = route.relations.rbegin() + 1; level != route.relations.rend(); ++level) {
        const Block& block = query[query[level->first].block];
        Columns columns(block.columns.size());
        for (const ColumnRef column : level->second)
            columns[column.column] = evaluator.values(rows, block.columns[column.column].expr, Coercion::None);
        rows = RowSet::of(level->first, tableOf(std::move(columns), rows->size()));
    }
    return rows;
}

}  // namespace joinlens
