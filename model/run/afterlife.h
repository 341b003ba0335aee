#pragma once

#include "model/query/bound_query.h"

#include <vector>

namespace joinlens {

/// What a row without a partner would meet if its join kept it.
struct Afterlife {
    std::vector<RelationId> padded;  // The other input, and the tables that are looked up from it.
    std::vector<ExprId> tests;
};

Afterlife afterlifeOf(const BoundQuery& query, JoinId id, Side side);

}  // namespace joinlens
