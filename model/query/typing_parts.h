// What type_rules.cpp, type_calls.cpp and type_comparisons.cpp need of one another.

#pragma once

#include "model/query/bound_query.h"

namespace joinlens {

bool comparesAllOperands(Op op);
/// The places of the operands that the operation compares with one another.
std::vector<std::size_t> comparedPlaces(Op op, std::size_t count);
/// Gives each literal among the compared operands the type of what it is compared with.
void typeComparedLiterals(BoundQuery& query, Op op, std::vector<ExprId>& operands);

bool isSqliteCollation(Collation collation);
/// Of a result of that type, which is computed from the operands.
Collation inheritedCollation(const BoundQuery& query, const std::vector<ExprId>& operands, const SqlType& result);

/// Converts the first `count` operands for the overload that fits them, and gives the type of its result.
SqlType applyOverload(BoundQuery& query, const Function& function, std::vector<ExprId>& operands, std::size_t count,
                      const Overload*& chosen);

}  // namespace joinlens
