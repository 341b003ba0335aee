#include "model/backends/pushdown/missing_tables.h"

#include "model/backends/pushdown/passages.h"
#include "model/backends/pushdown/server_tables.h"
#include "model/query/walk.h"

#include <fmt/core.h>

namespace joinlens::pushdown {

namespace {

std::vector<RelationId> relationsNeededFor(const BoundQuery& query, Step step)
{
    std::vector<RelationId> relations;
    std::vector<BlockId> blocks;
    if (const auto* last = std::get_if<JoinId>(&step)) {
        relations = relationsUnder(query, *last);
        for (const JoinId id : joinsUnder(query, *last)) {
            for (const ExprId subquery : subqueriesIn(query, query[id].terms))
                blocks.push_back(query[subquery].as<Subquery>()->block);
        }
    } else {
        blocks = {blockOf(query, step)};
    }
    for (const RelationId id : relations) {
        if (query[id].readsBlock())
            blocks.push_back(query[id].block);
    }
    for (const BlockId block : blocks) {
        for (const BlockId needed : blocksNeededFor(query, block)) {
            if (const std::optional<Source> from = query[needed].from)
                append(relations, relationsUnder(query, *from));
        }
    }
    return relations;
}

std::optional<SqlError> obstacleIn(const Evidence& evidence, const Relation& relation)
{
    const Catalog& catalog = evidence.script->catalog;
    const std::string engine = evidence.link->name();
    const bool isThere = serverTableOf(catalog, relation.table) != nullptr;
    if (!isThere && catalog[relation.table].origin == TableOrigin::Script)
        return cannotRun(
            fmt::format("The script creates {}, but only queries are sent to {}. Make it a view or a WITH query.",
                        relation.name, engine),
            relation.range);
    if (!isThere)
        return SqlError("unknown-table", fmt::format("{} has no table {}.", engine, relation.name), relation.range);
    if (evidence.changedTables.contains(relation.table))
        return cannotRun(
            fmt::format(
                "An earlier statement changes {}, but only queries are sent to {}, so those rows are not known.",
                relation.name, engine),
            relation.range);
    return std::nullopt;
}

}  // namespace

std::optional<SqlError> obstacleTo(const Evidence& evidence, Step step)
{
    const BoundQuery& query = *evidence.query;
    for (const RelationId id : relationsNeededFor(query, step)) {
        if (std::optional<SqlError> error = query[id].isTable() ? obstacleIn(evidence, query[id]) : std::nullopt)
            return error;
    }
    return std::nullopt;
}

}  // namespace joinlens::pushdown
