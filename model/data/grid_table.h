#pragma once

#include "model/data/cell_grid.h"
#include "model/data/columns.h"
#include "model/data/import_options.h"
#include "model/query/catalog.h"

namespace joinlens {

struct ImportedTable {
    Table definition;
    SharedTable rows;
    ImportOptions detected;            // The options as given, with what was detected filled in.
    std::vector<std::string> notices;  // What was skipped or taken for NULL, each with its place.
};

/// Finds the header, names the columns and gives them types. `path` is for messages. Throws `FileError`.
ImportedTable tableFromGrid(const CellGrid& grid, const ImportOptions& options, const std::string& path,
                            const Progress& progress);

}  // namespace joinlens
