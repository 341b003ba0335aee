// Why ksqlDB would refuse what a statement declares.

#pragma once

#include "model/query/bound_script.h"

namespace joinlens::ksqldb {

/// The TIMESTAMP column and the formats of a source or a sink. Throws `SqlError`, by default at `head`.
void checkStorage(const Table& table, SourceRange head);
/// The first problem of each source that the script declares.
Diagnostics checkDeclarations(const BoundScript& script);

}  // namespace joinlens::ksqldb
