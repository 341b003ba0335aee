#pragma once

#include "model/import/cell_grid.h"
#include "model/import/import_options.h"

namespace joinlens {

/// Where in a grid its table lies.
struct GridLayout {
    std::size_t headerLine = 0;  // 0 if there is no header.
    std::vector<std::size_t> columns;
    std::vector<std::string> names;    // Distinct, and never blank.
    std::vector<std::size_t> rows;     // An empty row that is kept lies beyond the end of the grid.
    std::vector<std::size_t> lines;    // Of those rows.
    bool spaceAfterSeparator = false;  // Every row has one, so it is layout and not part of the values.
    std::vector<std::string> notices;
};

/// `path` is for messages. Throws `FileError` if there is no table, or a row is wider than its header.
GridLayout layoutOf(const CellGrid& grid, const ImportOptions& options, const std::string& path);

}  // namespace joinlens
