#pragma once

#include "model/query/bound_script.h"

namespace joinlens {

/// Gives the columns of inferred tables the types that their use suggests, and ksqlDB's sources a kind and a key.
void inferFromUse(Catalog& catalog, const std::vector<BoundStatement>& statements);

}  // namespace joinlens
