#pragma once

#include "model/data/cell_grid.h"

#include <optional>

namespace joinlens {

/// Where in a grid its table lies.
struct GridLayout {
    std::size_t headerLine = 0;  // 0 if there is no header.
    std::vector<std::size_t> columns;
    std::vector<std::string> names;  // Distinct, and never blank.
    std::vector<std::size_t> rows;
    bool spaceAfterSeparator = false;  // Every row has one, so it is layout and not part of the values.
    std::vector<std::string> notices;
};

/// Throws `FileError` if there is no table, or a row is wider than its header.
GridLayout layoutOf(const CellGrid& grid, std::optional<std::size_t> headerLine, const std::string& path);

}  // namespace joinlens
