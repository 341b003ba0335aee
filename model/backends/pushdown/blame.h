// Looks for the keys that a join misses among the rows that never got to it.

#pragma once

#include "model/backends/pushdown/join_input.h"

#include <string>

namespace joinlens::pushdown {

// The first cause of a row's having no partner is the number of the join at which a key is NULL or was never on the
// other side, or one of these.
constexpr int filteredBlame = -1;
constexpr int unknownBlame = -2;
constexpr int unwantedBlame = -3;  // A later test would drop it even if that join kept it.

/// Whether the counts alone show that the join itself is to blame for all of these rows.
bool isToBlameForAll(const JoinInput& input);
/// The input's unmatched rows, with `named("why")`, which tells no near miss, and `named("blame")`.
Rows blamedRows(const JoinInput& input, const Wanted& wanted);
/// The same, but with `unwantedBlame` where it applies.
Rows blamedOrUnwantedRows(const JoinInput& input, const Wanted& wanted);
/// Those of them that the join drops for want of their key, and that nothing else would have dropped.
Rows lostRows(const JoinInput& input, const Wanted& wanted);

}  // namespace joinlens::pushdown
