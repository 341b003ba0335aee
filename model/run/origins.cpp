#include "model/run/origins.h"

#include "model/base/text.h"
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

Origins originsOf(const BoundQuery& query, RelationId relation, std::vector<ColumnRef> columns, Descent descent)
{
    Origins origins{{relation, columns}};
    while (canDescend(query, query[origins.back().relation], descent)) {
        const Block& block = query[query[origins.back().relation].block];
        if (columns.empty()) {
            origins.push_back({relationsUnder(query, block.from.value()).front()});
            continue;
        }
        columns = columnsBehind(query, block, columns);
        if (columns.empty())
            break;
        origins.push_back({columns[0].relation, columns});
    }
    return origins;
}

std::vector<ColumnRef> keyColumnsOf(const BoundQuery& query, const std::vector<JoinKey>& keys, Side side)
{
    std::vector<ColumnRef> columns;
    for (const JoinKey& key : keys) {
        if (query[key.on(side)].hasSubquery)
            return {};
        for (const ColumnRef column : columnsIn(query, key.on(side)))
            appendOnce(columns, column);
    }
    const auto isElsewhere = [&columns](ColumnRef column) { return column.relation != columns[0].relation; };
    return std::ranges::any_of(columns, isElsewhere) ? std::vector<ColumnRef>() : columns;
}

bool namesRows(std::string_view column)
{
    return asciiLower(column).ends_with("name") || equalsIgnoringCase(column, "title");
}

}  // namespace joinlens
