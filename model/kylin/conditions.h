// How Kylin compares expressions. Aliases do not count, and a subquery's columns stand for what they select.

#pragma once

#include "model/query/bound_query.h"

#include <optional>
#include <string>
#include <vector>

namespace joinlens::kylin {

/// Equal for expressions of the same shape. It is not for showing.
std::string shapeOf(const BoundQuery& query, ExprId id);
/// Equal for ANDs of terms that have the same truth table over the same comparisons. It is not for showing.
std::string conditionSignature(const BoundQuery& query, const std::vector<ExprId>& terms);

/// The stored column that the expression is, through subqueries that merge into the context.
std::optional<ColumnRef> tableColumn(const BoundQuery& query, ExprId id);
/// The `a = b` in Power BI's `(a = b AND a IS NOT NULL AND b IS NOT NULL) OR (a IS NULL AND b IS NULL)`.
std::optional<ExprId> nullSafeEquality(const BoundQuery& query, ExprId condition);

}  // namespace joinlens::kylin
