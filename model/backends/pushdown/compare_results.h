#pragma once

#include "model/backends/pushdown/link.h"
#include "model/query/bound_script.h"
#include "model/run/data_comparison.h"

namespace joinlens::pushdown {

/// Of the two scripts' last queries, in the engine, which sends back only the numbers and the first rows that differ.
/// It has no `results`. Throws `SqlError`.
DataComparison compareResults(Link& link, const BoundScript& first, const BoundScript& second,
                              const Progress& progress);

}  // namespace joinlens::pushdown
