// What SQL leaves open: which of several tied rows comes first, and what a volatile function gives.

#pragma once

#include "model/query/bound_query.h"

#include <optional>
#include <string>
#include <vector>

namespace joinlens {

/// Edits to the script that settle the ties of LIMIT, DISTINCT ON, ROW_NUMBER, STRING_AGG and the like by the values in
/// the rows. The query then gives one of the results that it may give anyway. None if it has no such part.
std::vector<TextEdit> tieBreakingEdits(const BoundQuery& query);

/// The query with the ties of each LIMIT settled by the columns of its SELECT. Nothing if it has no LIMIT.
std::optional<BoundQuery> withLimitsSettled(const BoundQuery& query, bool descending);

/// The text of a part that may give something else each time, such as `random()`. The clock is none: it stands still.
std::optional<std::string> volatilePart(const BoundQuery& query);

}  // namespace joinlens
