// What a row was made from.

#pragma once

#include "model/backends/pushdown/row_keys.h"

#include <optional>
#include <vector>

namespace joinlens::pushdown {

/// The rows after a block's WHERE that give this row of its result. Nothing if its values do not tell which they are.
std::optional<Rows> rowsBehind(const Inquiry& inquiry, BlockId id, const Row& values);
/// The rows have all columns of the step.
std::vector<TraceOrigin> originsIn(const Inquiry& inquiry, Step step, const Rows& rows);
/// Of rows of one relation that have all of its columns.
TraceOrigin originOf(const Inquiry& inquiry, RelationId relation, const Rows& rows);

}  // namespace joinlens::pushdown
