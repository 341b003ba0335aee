#pragma once

#include "model/query/bound_query.h"

#include <set>

namespace joinlens::kylin {

/// The tables that Kylin takes a filter to make non-null. Its test is about mentions, not meaning, so this is
/// neither sound nor complete, and it is kept apart from the null analysis.
std::set<RelationId> nonNullTables(const BoundQuery& query, ExprId filter);

/// Whether Kylin merges this subquery into the context around it: it only projects or filters, and is used once.
bool mergesIntoContext(const BoundQuery& query, const Relation& relation);

}  // namespace joinlens::kylin
