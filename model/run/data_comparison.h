#pragma once

#include "model/run/counts.h"

#include <optional>
#include <string>
#include <vector>

namespace joinlens {

/// How the results of two queries differ on the user's own data, as bags of whole rows.
struct DataComparison {
    Count firstRows = 0;
    Count secondRows = 0;
    Count onlyFirst = 0;
    Count onlySecond = 0;
    std::vector<std::string> key =
        {};  // Columns in which no two rows of either result agree. Empty if none were found.
    std::optional<Count> changed = {};  // That key's values whose other columns differ.

    bool differs() const { return onlyFirst > 0 || onlySecond > 0; }
};

}  // namespace joinlens
