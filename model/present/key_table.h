#pragma once

#include "model/present/grid.h"

namespace joinlens {

/// One row for each output row of the join: the left keys, the right keys, the record key (the first of them that is
/// not NULL) and, as remarks, where the row comes from and what becomes of it. Null if the join was not run.
/// A join without an equality shows the columns of its condition, and has no record key.
SharedGrid keyTable(const QueryReport& query, JoinId join);

/// "1:N": whether rows on each side have one partner at most, in this data.
std::string observedCardinality(const JoinRun& run);

}  // namespace joinlens
