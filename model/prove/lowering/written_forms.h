// Where the bound query says less than the text does, or more than the user's engine is sure to.

#pragma once

#include "model/query/bound_query.h"

#include <string_view>

namespace joinlens::prove {

std::string_view writtenAs(const BoundQuery& query, ExprId id);
bool isQuotedText(const BoundQuery& query, ExprId id);
/// Other names, such as UNSIGNED or OID, can say more than the type that stands for them here.
bool saysOnlyItsType(const Operation& cast);
/// The value is to hold in the user's engine, which may round, print and change case in its own way.
bool isSafeToCompute(const BoundQuery& query, const Expr& expr);
/// A list is compared in the common type of all its members, and an array in its own. A DuckDB list holds NULL as a
/// value.
bool isOrOfEquations(const BoundQuery& query, const Expr& list);
/// The binder spells (a, b) = (c, d) out member by member, in the same place.
bool comparesRows(const BoundQuery& query, const Expr& junction);

}  // namespace joinlens::prove
