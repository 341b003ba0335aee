#pragma once

#include "model/backends/memory/blame.h"
#include "model/run/totals.h"

#include <map>
#include <vector>

namespace joinlens {

struct TracedTotal {
    Total total;
    /// For each of its steps, by where that ends: the row of the total's table in each row that goes in.
    std::map<Step, SharedRows> tableRows;
};

// As `Run` has them. An aggregate that cannot be followed gets a notice instead.
std::vector<TracedTotal> totalsOf(Evaluator& evaluator, const QueryRun& run, Blamer& blamer, Diagnostics& notices);

}  // namespace joinlens
