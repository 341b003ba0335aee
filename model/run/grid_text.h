#pragma once

#include "model/run/grid.h"

#include <string>
#include <vector>

namespace joinlens {

/// In aligned columns, with a line that says how many rows are left out.
std::string tableText(const Grid& grid, Count limit);

struct DelimitedOptions {
    char separator = ',';
    bool header = true;
    bool guardFormulas = true;              // Text that a spreadsheet would run gets a leading apostrophe.
    std::vector<Stretch> rows = {};         // All, if empty.
    std::vector<std::size_t> columns = {};  // All, if empty.
};

/// Throws `Interrupted`.
std::string delimitedText(const Grid& grid, DelimitedOptions options, const Progress& progress);

}  // namespace joinlens
