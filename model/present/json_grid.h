#pragma once

#include "model/run/grid.h"
#include "model/types/json_writer.h"

namespace joinlens {

/// The fields `columns` and `rows`, without JoinLens's own remarks.
void writeGrid(JsonWriter& json, const Grid& grid, Count limit);

}  // namespace joinlens
