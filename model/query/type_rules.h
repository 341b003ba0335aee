#pragma once

#include "model/query/bound_query.h"

namespace joinlens {

/// How values of these types and collations are made comparable.
Coercion coercionFor(Type a, Type b, Collation collation = Collation::Binary);
/// How the first of the expressions is made comparable with the others.
Coercion coercionFor(const BoundQuery& query, const std::vector<ExprId>& compared);
/// For sorting and grouping values of one expression.
Coercion coercionFor(const Expr& expr);

/// The operands that the operation compares with one another.
std::vector<ExprId> comparedOperands(Op op, const std::vector<ExprId>& operands);

/// Adds the operation, with its type and coercion.
ExprId addOperation(BoundQuery& query, Operation operation, std::vector<ExprId> operands, SourceRange range,
                    bool implied = false);
/// Adds the call, with its type and coercion.
ExprId addCall(BoundQuery& query, Call call, std::vector<ExprId> operands, SourceRange range);
ExprId addColumn(BoundQuery& query, ColumnRef column, SourceRange range, bool implied);
ExprId addMergedKey(BoundQuery& query, JoinId join, ExprId left, ExprId right, SourceRange range);

}  // namespace joinlens
