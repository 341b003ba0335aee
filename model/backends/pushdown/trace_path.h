#pragma once

#include "model/backends/pushdown/join_input.h"
#include "model/backends/pushdown/row_keys.h"

#include <vector>

namespace joinlens::pushdown {

/// Where some rows go from a step before any grouping. They have all of its columns.
TracePath pathFrom(const Inquiry& inquiry, Step start, const Rows& rows, std::vector<TraceRepeat>& repeats);
/// Of the one row of a block's result that has these values.
TracePath pathFromResult(const Inquiry& inquiry, BlockId block, const Row& values, std::vector<TraceRepeat>& repeats);
/// If the join gives one of these rows of its input several partners.
std::optional<TraceRepeat> repeatAt(const JoinInput& input, const Rows& rows);

}  // namespace joinlens::pushdown
