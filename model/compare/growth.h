#pragma once

#include "model/compare/drawing.h"
#include "model/compare/small_database.h"

#include <vector>

namespace joinlens {

/// Turns the one row of a table into that many. Some columns count up and the others stay, so that the rows form one
/// large group or many small ones; tables that are joined to it on a column that counts up grow with it. The rows may
/// still break keys.
void growTables(std::vector<SmallTable>& tables, std::size_t chosen, int rows, const Drawing& drawing);

}  // namespace joinlens
