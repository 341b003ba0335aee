#pragma once

#include "model/compare/small_database.h"

#include <cstdint>
#include <functional>

namespace joinlens {

/// Of one run, in rows. Keys are looked up, and some subqueries run, once for each.
std::size_t costOfRun(const SmallDatabase& database);

/// Takes rows away for as long as the rest is still wanted, or until the runs have cost that much.
SmallDatabase shrunk(SmallDatabase database, const std::function<bool(const SmallDatabase&)>& isWanted,
                     std::size_t mostCost = SIZE_MAX);

}  // namespace joinlens
