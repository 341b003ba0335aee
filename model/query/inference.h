#pragma once

#include "model/query/bound_script.h"

namespace joinlens {

/// Gives the columns of inferred tables the types that their use suggests.
void inferFromUse(Catalog& catalog, const std::vector<BoundStatement>& statements);

}  // namespace joinlens
