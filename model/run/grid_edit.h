#pragma once

#include "model/run/counts.h"

#include <string>

namespace joinlens {

/// A change to a small table, as made in its grid.
struct TableEdit {
    enum class Kind { SetCell, AddRow, RemoveRow, MoveUp, MoveDown };  // Only records have an order.

    Kind kind = Kind::SetCell;
    TableId table{};
    Count row = 0;  // Its position in the grid.
    std::string column = {};
    std::string typed = {};  // Empty or NULL means NULL; single quotes keep such text as text.
};

}  // namespace joinlens
