// Counts of all but joins.

#pragma once

#include "model/backends/pushdown/join_counts.h"

#include <map>
#include <optional>
#include <string>

namespace joinlens::pushdown {

struct WhereTally {
    Count before = 0;
    Count after = 0;
    AmountFlows flows = {};
};

/// Of one stage of WHERE.
WhereTally countWhere(const Inquiry& inquiry, StageId stage, Totals totals);
/// How many of the join's padded rows each stage of WHERE drops.
std::map<StageId, Count> countPaddedDropped(const Inquiry& inquiry, JoinId join);

/// The block's own text, without the clauses that come after the stage. Nothing if they cannot be cut off.
/// With `dropped`, it selects the rows that this stage, which must be HAVING or QUALIFY, does not keep.
std::optional<std::string> selectUpTo(const Inquiry& inquiry, StageId stage, bool dropped = false);
/// With the block's columns as `c0`, `c1` and so on.
Rows rowsOfBlock(const Inquiry& inquiry, BlockId block, const std::string& select);
/// Of any step, in the plainest way.
Count countRows(const Inquiry& inquiry, Step step);

}  // namespace joinlens::pushdown
