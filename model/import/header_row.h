#pragma once

#include "model/import/cell_grid.h"

#include <optional>

namespace joinlens {

/// The top of the table in a grid.
struct Header {
    std::size_t firstRow = 0;
    bool namesColumns = true;  // If not, the first row is data.
    bool inDoubt = false;      // It names them, but could be data.
    bool unitsFollow = false;
};

/// `line` is the header's, if the user gave it; 0 for none. The grid must have a row.
Header headerOf(const CellGrid& grid, std::optional<std::size_t> line);

/// Whether rows below these would make no difference to the header or the layout.
bool isEnoughForHeader(const CellGrid& firstRows, std::optional<std::size_t> line);

struct RowShape {
    std::size_t filled = 0;
    std::size_t words = 0;   // Filled cells that are neither numbers nor dates.
    std::size_t extent = 0;  // Up to the last filled cell.
};

RowShape shapeOf(const CellGrid& grid, std::size_t row);

}  // namespace joinlens
