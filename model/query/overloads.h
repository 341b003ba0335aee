#pragma once

#include "model/query/bound_query.h"

namespace joinlens {

/// An overload, with the types that its patterns stand for in one call.
struct Resolution {
    const Overload* overload = nullptr;
    std::vector<SqlType> parameters;  // Unknown where an argument is taken as it is.
    std::vector<SqlType> results;
};

/// The overload that PostgreSQL would pick. Where that has none, one that other engines' conversions reach.
std::optional<Resolution> resolve(const BoundQuery& query, const Function& function,
                                  const std::vector<ExprId>& arguments);

/// A quoted text or NULL, which takes the type that its context gives it.
bool isUntyped(const Expr& expr);
/// Of a value that can come from any of them.
SqlType commonTypeOf(const BoundQuery& query, const std::vector<ExprId>& expressions);

}  // namespace joinlens
