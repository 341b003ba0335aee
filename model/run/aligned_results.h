#pragma once

#include "model/run/grid.h"

#include <array>
#include <vector>

namespace joinlens {

/// The places of two rows that stand for each other, in the first result and in the second.
using RowPair = std::array<Count, 2>;

/// Two grids of one length, in which paired rows are on one line, in the order of the first result. A row without a
/// partner has a blank line beside it.
std::array<SharedGrid, 2> alignedResults(const std::array<SharedGrid, 2>& results, const std::vector<RowPair>& pairs);

}  // namespace joinlens
