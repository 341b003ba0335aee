#include "model/kylin/non_null_tables.h"

#include "model/query/walk.h"

namespace joinlens::kylin {

namespace {

using Tables = std::set<RelationId>;

bool isFalse(const Expr& expr)
{
    return expr.type == TypeKind::Boolean && expr.as<Literal>() && expr.as<Literal>()->value == Value::ofInteger(0);
}

bool isValue(const Expr& expr)
{
    return expr.as<Literal>() && !expr.as<Literal>()->value.isNull();
}

Tables tablesOf(const BoundQuery& query, ExprId id, bool negated);

void addMentions(const BoundQuery& query, ExprId id, Tables& tables)
{
    const Expr& expr = query[id];
    std::vector<ExprId> inside = expr.operands;
    const auto* call = expr.as<Call>();
    if (expr.pickedOwner)
        return;
    if (const auto* column = expr.as<ColumnRef>()) {
        const Relation& relation = query[column->relation];
        tables.insert(column->relation);
        if (mergesIntoContext(query, relation) && column->column < std::ssize(query[relation.block].columns))
            inside = {query[relation.block].columns[column->column].expr};
    } else if (expr.is(Op::Not) && expr.as<Operation>()->infixNot) {
        // IS NOT NULL counts, and IS DISTINCT FROM does not.
        const Expr& plain = query[expr.operands[0]];
        inside = plain.is(Op::NotDistinct) ? std::vector<ExprId>() : plain.operands;
    } else if (expr.is(Op::Case) && inside.size() == 3 && query[inside[0]].is(Op::IsNull)
               && isFalse(query[inside[1]])) {
        tables.merge(tablesOf(query, inside[2], false));
        return;
    } else if (expr.is(Op::IsNull) || expr.is(Op::Case) || expr.is(Op::SimpleCase) || expr.as<MergedKey>()
               || (expr.is(Op::NotDistinct) && !isValue(query[asWritten(query, inside[0])])
                   && !isValue(query[asWritten(query, inside[1])]))
               || (call && (call->isAggregate() || call->is("coalesce") || call->is("nullif")))) {
        return;
    }
    for (const ExprId operand : inside)
        addMentions(query, operand, tables);
}

Tables tablesOf(const BoundQuery& query, ExprId id, bool negated)
{
    const Expr& expr = query[id];
    if (expr.is(Op::Not) && !expr.as<Operation>()->infixNot)
        return tablesOf(query, expr.operands[0], !negated);
    Tables tables;
    if (!expr.is(Op::And) && !expr.is(Op::Or)) {
        addMentions(query, id, tables);
        return tables;
    }
    tables = tablesOf(query, expr.operands[0], negated);
    for (std::size_t i = 1; i < expr.operands.size(); ++i) {
        Tables more = tablesOf(query, expr.operands[i], negated);
        if (expr.is(Op::And) != negated)
            tables.merge(more);
        else
            std::erase_if(tables, [&more](RelationId table) { return !more.contains(table); });
    }
    return tables;
}

}  // namespace

bool mergesIntoContext(const BoundQuery& query, const Relation& relation)
{
    if (!relation.readsBlock())
        return false;
    const Block& block = query[relation.block];
    const auto readsIt = [&relation](const Relation& other) {
        return other.readsBlock() && other.block == relation.block;
    };
    return block.kind == BlockKind::Select && block.from && !block.grouped && !block.distinct && !block.limited()
           && block.windows.empty() && !block.repeats()
           && (relation.kind == RelationKind::Derived || std::ranges::count_if(query.relations, readsIt) == 1);
}

std::set<RelationId> nonNullTables(const BoundQuery& query, ExprId filter)
{
    return tablesOf(query, filter, false);
}

}  // namespace joinlens::kylin
