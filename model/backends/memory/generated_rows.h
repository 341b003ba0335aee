#pragma once

#include "model/columns/columns.h"
#include "model/query/bound_script.h"
#include "model/query/column_hints.h"

namespace joinlens {

/// A few rows for each table that the script's queries read and that nothing fills. They fit the conditions, and
/// show a match, a miss on each side and, where the declarations allow, a repeated key and a NULL key.
std::map<TableId, SharedTable> generateRows(const BoundScript& script, const ConstantReader& constant);

}  // namespace joinlens
