// Where the columns of a subquery come from.

#pragma once

#include "model/query/join_keys.h"

#include <vector>

namespace joinlens {

/// How far columns are followed into subqueries.
enum class Descent {
    None,
    RowByRow,       // While each row there is one row of one relation.
    ThroughGroups,  // Also where rows merge, if the columns are not aggregated.
};

struct OriginLevel {
    RelationId relation{};
    std::vector<ColumnRef> columns = {};  // Those of it that are read.
};

/// The relations that some columns pass through, outermost first. Each is in the subquery of the one before.
using Origins = std::vector<OriginLevel>;

/// Without columns, it follows each subquery's first table.
Origins originsOf(const BoundQuery& query, RelationId relation, std::vector<ColumnRef> columns, Descent descent);
/// What the keys read of one input. Empty if there are none, or they read several relations.
std::vector<ColumnRef> keyColumnsOf(const BoundQuery& query, const std::vector<JoinKey>& keys, Side side);

/// Whether a person would know a row by the value of a column of this name.
bool namesRows(std::string_view column);

}  // namespace joinlens
