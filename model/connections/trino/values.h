#pragma once

// Trino's types and values, as ours.

#include "model/types/sql_type.h"
#include "model/types/value.h"

namespace joinlens::trino {

/// From "decimal(9,2)" or "array(row(a integer))".
SqlType typeFrom(std::string_view name);
/// From one cell of a page's data.
Value valueFrom(std::string_view json, const SqlType& type);

}  // namespace joinlens::trino
