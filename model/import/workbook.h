#pragma once

#include "model/base/progress.h"
#include "model/import/cell_grid.h"

namespace joinlens {

struct Workbook {
    std::vector<Sheet> sheets;  // Those that are visible and have cells. A formula gives its saved result.
    std::vector<std::string> notices;
};

/// An xlsx file. Throws `FileError`.
Workbook readWorkbook(const std::string& path, const Progress& progress);

}  // namespace joinlens
