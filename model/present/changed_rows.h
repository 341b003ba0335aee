#pragma once

#include "model/run/grid.h"

#include <string>

namespace joinlens {

struct ChangedRows {
    Listing rows;  // Empty if the two have different numbers of columns.
    std::string caption = {};
};

/// The rows of `after` and those that only `before` has, with the gained and the lost marked. A row in which only
/// numbers have changed has its old ones beside the new. Throws `Interrupted`.
ChangedRows changedRows(const SharedGrid& before, const SharedGrid& after, const Progress& progress);

}  // namespace joinlens
