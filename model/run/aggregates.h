// The aggregates that a run follows and checks, on any backend.

#pragma once

#include "model/query/bound_query.h"

#include <vector>

namespace joinlens {

/// Each SUM and then each COUNT of the SELECT list that the result comes from.
std::vector<ExprId> tracedAggregates(const BoundQuery& query);
/// The lowest join that has all of the relations under it.
Source meetingOf(const BoundQuery& query, const std::vector<RelationId>& relations);

/// The SUMs, AVGs and plain COUNTs of columns in every block, with DISTINCT or without.
std::vector<ExprId> aggregatesToCheck(const BoundQuery& query, bool distinct);
/// The parts of its argument that a join should not repeat. Of a SUM over several tables, they are the terms that are
/// added: one that is taken off, as a cost from each sale, is meant to repeat.
std::vector<ExprId> repeatableTerms(const BoundQuery& query, ExprId aggregate);
/// The relations whose values it passes on. SUM(CASE WHEN o.late THEN 1 ELSE 0 END) has none: it counts joined rows.
std::vector<RelationId> carriedRelations(const BoundQuery& query, ExprId id);
/// What one of an aggregate's terms reads of those.
std::vector<ColumnRef> carriedColumns(const BoundQuery& query, ExprId aggregate, ExprId term);

}  // namespace joinlens
