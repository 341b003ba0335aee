#pragma once

#include "model/data/cell_grid.h"
#include "model/data/progress.h"

namespace joinlens {

struct Sheet {
    std::string name;
    CellGrid cells;  // Dates are ISO text, numbers have a decimal point, and formulas are their saved results.
};

/// The visible sheets of an xlsx file that have cells. Throws `FileError`.
std::vector<Sheet> readWorkbook(const std::string& path, const Progress& progress);

}  // namespace joinlens
