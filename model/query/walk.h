#pragma once

#include "model/query/bound_query.h"

#include <array>

namespace joinlens {

/// Calls `visit(id)` on the expression and, where that returns true, on its operands. Subqueries are not entered.
template <typename Visit>
void walk(const BoundQuery& query, ExprId id, const Visit& visit)
{
    if (visit(id)) {
        for (const ExprId operand : query[id].operands)
            walk(query, operand, visit);
    }
}

/// The expression without the implicit casts around it.
ExprId asWritten(const BoundQuery& query, ExprId id);
/// The terms of an AND, or the branches of an OR, through any brackets.
std::vector<ExprId> flattened(const BoundQuery& query, ExprId id, Op op);
bool containsShape(const BoundQuery& query, const std::vector<ExprId>& list, ExprId wanted);

/// Each once, in order of appearance; with those that its subqueries read from outside.
std::vector<ColumnRef> columnsIn(const BoundQuery& query, ExprId id);
std::vector<RelationId> relationsIn(const BoundQuery& query, ExprId id);
std::vector<ExprId> subqueriesIn(const BoundQuery& query, const std::vector<ExprId>& expressions);

/// Whether nothing makes it unpredictable but columns whose tables were picked.
bool isPredictableAsPicked(const BoundQuery& query, ExprId id);
/// The first column that the query names, and whose table was picked.
std::optional<ExprId> firstPickedColumn(const BoundQuery& query);

/// From left to right.
std::vector<RelationId> relationsUnder(const BoundQuery& query, Source source);
/// Each join comes after those below it.
std::vector<JoinId> joinsUnder(const BoundQuery& query, Source source);
std::optional<JoinId> parentOf(const BoundQuery& query, Source source);
/// Whether some outer join above it can fill the relation's columns with NULL.
bool canBePadded(const BoundQuery& query, RelationId relation);

/// What a SELECT computes from its groups: the list, HAVING, QUALIFY, DISTINCT ON and ORDER BY.
std::vector<ExprId> outputExpressions(const Block& block);
/// Every top-level expression of the block, those of its joins included.
std::vector<ExprId> allExpressions(const BoundQuery& query, BlockId id);
/// The blocks that it reads directly.
std::vector<BlockId> blocksUsedBy(const BoundQuery& query, BlockId id);
/// The block and all that it reads, each after those that it uses.
std::vector<BlockId> blocksNeededFor(const BoundQuery& query, BlockId block);
std::vector<JoinId> joinsInTextOrder(const BoundQuery& query);

/// Columns outside any aggregate that a grouped block reads without grouping by them.
std::vector<ExprId> ungroupedColumns(const BoundQuery& query, BlockId id);

/// Of a SELECT that only picks and renames the columns of one relation: that relation.
std::optional<RelationId> passedThrough(const BoundQuery& query, BlockId id);
/// Whether a filter, a limit or a join inside it may leave rows out.
bool mayLeaveRowsOut(const BoundQuery& query, Source source);
/// The columns of the relation that its block reads, in their order.
std::vector<int> columnsReadOf(const BoundQuery& query, RelationId relation);

std::optional<std::pair<TableId, int>> storedColumn(const BoundQuery& query, ColumnRef column);
/// The stored column that the expression passes on unchanged, through any subqueries.
std::optional<std::pair<TableId, int>> storedColumn(const BoundQuery& query, ExprId id);

/// Equal for calls that differ in their operands at most.
std::string callSignature(const Call& call);
/// The same for operations.
std::string operationSignature(const Expr& operation);

}  // namespace joinlens
