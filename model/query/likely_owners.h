#pragma once

#include "model/query/bound_script.h"

namespace joinlens {

/// Gives each name that any of several undeclared tables may have to the likeliest of them, as a picked column.
/// False if there was none.
bool pickOwners(BoundScript& script);

}  // namespace joinlens
