// Read as data, a total would double every SUM. To be skipped it must say what it is, and add up.

#pragma once

#include "model/columns/columns.h"
#include "model/import/cell_grid.h"

namespace joinlens {

/// The first filled cell of a row, if that says Total or the like.
struct TotalLabel {
    std::size_t place = 0;
    bool saysNothingElse = false;  // Unlike "Total Oil".
    bool isOnlyWordOfRow = false;
};

std::optional<TotalLabel> totalLabelIn(const CellGrid& grid, std::size_t row);
/// Whether the last of these cells is the sum of the others.
bool endsInItsSum(const Column& cells);

}  // namespace joinlens
