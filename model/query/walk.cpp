#include "model/query/walk.h"

#include "model/base/text.h"

#include <set>

namespace joinlens {

namespace {

template <typename Id>
void collectUnder(const BoundQuery& query, Source source, std::vector<Id>& found)
{
    if (const auto* join = std::get_if<JoinId>(&source)) {
        collectUnder(query, query[*join].left, found);
        collectUnder(query, query[*join].right, found);
    }
    if (const auto* id = std::get_if<Id>(&source))
        found.push_back(*id);
}

std::string sortSignature(const std::vector<SortKey>& keys)
{
    std::string signature;
    for (const SortKey& key : keys)
        signature += std::string(key.descending ? "d" : "a") + (key.nullsFirst ? "f" : "l");
    return signature;
}

}  // namespace

ExprId asWritten(const BoundQuery& query, ExprId id)
{
    while (query[id].is(Op::Cast) && query[id].as<Operation>()->implicit)
        id = query[id].operands[0];
    return id;
}

std::vector<ExprId> flattened(const BoundQuery& query, ExprId id, Op op)
{
    std::vector<ExprId> parts;
    walk(query, id, [&](ExprId part) {
        if (!query[part].is(op))
            parts.push_back(part);
        return query[part].is(op);
    });
    return parts;
}

bool containsShape(const BoundQuery& query, const std::vector<ExprId>& list, ExprId wanted)
{
    return std::any_of(list.begin(), list.end(), [&](ExprId id) { return query.sameShape(id, wanted); });
}

std::vector<ColumnRef> columnsIn(const BoundQuery& query, ExprId id)
{
    std::vector<ColumnRef> columns;
    walk(query, id, [&](ExprId part) {
        if (const auto* column = query[part].as<ColumnRef>())
            appendOnce(columns, *column);
        if (const auto* subquery = query[part].as<Subquery>()) {
            for (const ColumnRef outer : query[subquery->block].outerColumns)
                appendOnce(columns, outer);
        }
        return query[part].relationMask != 0;
    });
    return columns;
}

std::vector<RelationId> relationsIn(const BoundQuery& query, ExprId id)
{
    std::vector<RelationId> relations;
    // While each relation has a bit of its own, a part that reads only known ones need not be entered.
    const bool exactMasks = query.relations.size() <= 64;
    std::uint64_t known = 0;
    const auto add = [&](ColumnRef column) {
        appendOnce(relations, column.relation);
        known |= exactMasks ? maskOf(column.relation) : 0;
    };
    walk(query, id, [&](ExprId part) {
        if ((query[part].relationMask & ~known) == 0)
            return false;
        if (const auto* column = query[part].as<ColumnRef>())
            add(*column);
        if (const auto* subquery = query[part].as<Subquery>())
            std::ranges::for_each(query[subquery->block].outerColumns, add);
        return true;
    });
    return relations;
}

std::vector<ExprId> subqueriesIn(const BoundQuery& query, const std::vector<ExprId>& expressions)
{
    std::vector<ExprId> found;
    std::set<ExprId> seen;
    for (const ExprId id : expressions) {
        walk(query, id, [&](ExprId part) {
            if (query[part].as<Subquery>() && seen.insert(part).second)
                found.push_back(part);
            return query[part].hasSubquery;
        });
    }
    return found;
}

bool isPredictableAsPicked(const BoundQuery& query, ExprId id)
{
    const Expr& expr = query[id];
    if (!expr.unpredictable || expr.pickedOwner)
        return true;
    const auto asPicked = [&query](ExprId operand) { return isPredictableAsPicked(query, operand); };
    const auto* call = expr.as<Call>();
    return !expr.as<Opaque>() && (!call || call->isPredictable()) && std::ranges::all_of(expr.operands, asPicked);
}

std::optional<ExprId> firstPickedColumn(const BoundQuery& query)
{
    for (const ExprId id : query.expressions.ids()) {
        if (query[id].pickedOwner && !query[id].implied)
            return id;
    }
    return std::nullopt;
}

std::vector<RelationId> relationsUnder(const BoundQuery& query, Source source)
{
    std::vector<RelationId> relations;
    collectUnder(query, source, relations);
    return relations;
}

std::vector<JoinId> joinsUnder(const BoundQuery& query, Source source)
{
    std::vector<JoinId> joins;
    collectUnder(query, source, joins);
    return joins;
}

std::optional<JoinId> parentOf(const BoundQuery& query, Source source)
{
    return std::visit([&query](auto id) { return query[id].parent; }, source);
}

bool canBePadded(const BoundQuery& query, RelationId relation)
{
    Source source = relation;
    while (const std::optional<JoinId> parent = parentOf(query, source)) {
        const Join& join = query[*parent];
        if (preserves(join.kind, join.left == source ? Side::Right : Side::Left))
            return true;
        source = *parent;
    }
    return false;
}

std::vector<ExprId> outputExpressions(const Block& block)
{
    std::vector<ExprId> expressions;
    if (block.kind != BlockKind::Select)
        return expressions;
    for (const OutputColumn& column : block.columns)
        expressions.push_back(column.expr);
    if (block.having)
        append(expressions, block.having->terms);
    if (block.qualify)
        append(expressions, block.qualify->terms);
    append(expressions, block.distinctOn);
    for (const SortKey& key : block.orderBy)
        expressions.push_back(key.expr);
    return expressions;
}

std::vector<ExprId> allExpressions(const BoundQuery& query, BlockId id)
{
    const Block& block = query[id];
    std::vector<ExprId> expressions = outputExpressions(block);
    if (block.from) {
        for (const JoinId join : joinsUnder(query, *block.from))
            append(expressions, query[join].terms);
    }
    if (block.where)
        append(expressions, block.where->terms);
    append(expressions, block.groupBy);
    append(expressions, block.engineKeys);
    for (const std::optional<ExprId>& bound : {block.limit, block.offset}) {
        if (bound)
            expressions.push_back(*bound);
    }
    for (const std::vector<ExprId>& row : block.rows)
        append(expressions, row);
    return expressions;
}

std::vector<BlockId> blocksUsedBy(const BoundQuery& query, BlockId id)
{
    const Block& block = query[id];
    std::vector<BlockId> used = block.branches;
    if (block.from) {
        for (const RelationId relation : relationsUnder(query, *block.from)) {
            if (query[relation].readsBlock())
                used.push_back(query[relation].block);
        }
    }
    for (const ExprId subquery : subqueriesIn(query, allExpressions(query, id)))
        used.push_back(query[subquery].as<Subquery>()->block);
    return used;
}

std::vector<BlockId> blocksNeededFor(const BoundQuery& query, BlockId block)
{
    std::vector<bool> wanted(query.blocks.size());
    wanted[indexOf(block)] = true;
    std::vector<BlockId> needed;
    for (auto id = query.bottomUp.rbegin(); id != query.bottomUp.rend(); ++id) {
        if (!wanted[indexOf(*id)])
            continue;
        needed.push_back(*id);
        for (const BlockId used : blocksUsedBy(query, *id))
            wanted[indexOf(used)] = true;
    }
    std::reverse(needed.begin(), needed.end());
    return needed;
}

std::vector<JoinId> joinsInTextOrder(const BoundQuery& query)
{
    std::vector<JoinId> joins = query.joins.ids();
    std::sort(joins.begin(), joins.end(),
              [&query](JoinId a, JoinId b) { return query[a].keywords.begin < query[b].keywords.begin; });
    return joins;
}

std::vector<ExprId> ungroupedColumns(const BoundQuery& query, BlockId id)
{
    const Block& block = query[id];
    const auto isOwn = [&](ColumnRef column) { return query[column.relation].owner == id; };
    const auto isLoose = [&](ColumnRef column) {
        return isOwn(column) && std::none_of(block.groupBy.begin(), block.groupBy.end(), [&](ExprId key) {
                   return query[key].as<ColumnRef>() && *query[key].as<ColumnRef>() == column;
               });
    };
    std::vector<ExprId> loose;
    for (const ExprId root : outputExpressions(block)) {
        walk(query, root, [&](ExprId part) {
            const Expr& expr = query[part];
            if ((expr.as<Call>() && expr.as<Call>()->isAggregate()) || containsShape(query, block.groupBy, part))
                return false;
            const auto* subquery = expr.as<Subquery>();
            if ((expr.as<ColumnRef>() && isOwn(*expr.as<ColumnRef>()))
                || (subquery && std::ranges::any_of(query[subquery->block].outerColumns, isLoose)))
                loose.push_back(part);
            return true;
        });
    }
    return loose;
}

std::optional<RelationId> passedThrough(const BoundQuery& query, BlockId id)
{
    const Block& block = query[id];
    const auto* only = block.kind == BlockKind::Select && block.from ? std::get_if<RelationId>(&*block.from) : nullptr;
    const auto isPlain = [&query](const OutputColumn& column) { return query[column.expr].as<ColumnRef>() != nullptr; };
    if (!only || block.where || block.grouped || block.distinct || !block.distinctOn.empty() || block.qualify
        || block.limited() || !std::ranges::all_of(block.columns, isPlain))
        return std::nullopt;
    return *only;
}

bool mayLeaveRowsOut(const BoundQuery& query, Source source)
{
    const auto filters = [&query](BlockId id) {
        const Block& block = query[id];
        return block.where || block.having || block.qualify || block.limited() || !block.distinctOn.empty()
               || (block.kind == BlockKind::SetOperation && block.setOp != SetOp::Union)
               || (block.from && std::holds_alternative<JoinId>(*block.from));
    };
    const auto* relation = std::get_if<RelationId>(&source);
    return !relation
           || (query[*relation].readsBlock()
               && std::ranges::any_of(blocksNeededFor(query, query[*relation].block), filters));
}

std::vector<int> columnsReadOf(const BoundQuery& query, RelationId relation)
{
    std::set<int> read;
    for (const ExprId root : allExpressions(query, query[relation].owner)) {
        for (const ColumnRef column : columnsIn(query, root)) {
            if (column.relation == relation)
                read.insert(column.column);
        }
    }
    return {read.begin(), read.end()};
}

std::optional<std::pair<TableId, int>> storedColumn(const BoundQuery& query, ColumnRef column)
{
    const Relation& relation = query[column.relation];
    if (relation.isTable())
        return std::pair(relation.table, column.column);
    if (!relation.readsBlock())
        return std::nullopt;
    const Block* block = &query[relation.block];
    while (block->kind == BlockKind::SetOperation)
        block = &query[block->branches.front()];
    if (block->kind != BlockKind::Select || column.column >= std::ssize(block->columns))
        return std::nullopt;
    return storedColumn(query, block->columns[column.column].expr);
}

std::optional<std::pair<TableId, int>> storedColumn(const BoundQuery& query, ExprId id)
{
    const auto* column = query[asWritten(query, id)].as<ColumnRef>();
    return column ? storedColumn(query, *column) : std::nullopt;
}

std::string callSignature(const Call& call)
{
    const CallClauses& clauses = *call.clauses;
    std::string signature =
        call.function && !call.function->name.empty() ? std::string(call.function->name) : asciiLower(clauses.name);
    signature += "/" + std::to_string(call.argumentCount) + sortSignature(clauses.orderBy);
    signature += std::string(clauses.distinct ? " distinct" : "") + (clauses.ignoreNulls ? " ignore" : "")
                 + (clauses.filter ? " filter" : "");
    if (const std::optional<Window>& window = clauses.window) {
        signature += " over " + std::to_string(window->partitionBy.size()) + sortSignature(window->orderBy)
                     + window->frameUnit + window->frameExclusion;
        for (const FrameBound& bound : window->frameBounds)
            signature += "," + bound.keywords;
    }
    return signature;
}

std::string operationSignature(const Expr& operation)
{
    const Operation& node = *operation.as<Operation>();
    std::string signature = std::to_string(static_cast<int>(node.op)) + "/";
    if (node.op == Op::Cast && operation.type != TypeKind::Unknown)
        signature += typeName(operation.type);
    else
        signature += node.detail;
    if (node.op == Op::AnyElement || node.op == Op::AllElements)
        signature += " each " + std::to_string(static_cast<int>(node.each));
    return node.nullOnFailure ? signature + " or null" : signature;
}

}  // namespace joinlens
