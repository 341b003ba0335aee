#pragma once

#include "model/compare/small_database.h"
#include "model/query/bound_script.h"

namespace joinlens {

/// Whether a server might refuse these rows for a rule of the script that is not checked here: a generated column, a
/// domain's constraint, an enum's labels, or a unique index on an expression or on some rows.
bool mayBreakUncheckedRule(const BoundScript& script, const SmallTable& table);

}  // namespace joinlens
