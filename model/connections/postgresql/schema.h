#pragma once

// PostgreSQL's types and tables, as ours.

#include "model/connections/connection.h"

namespace joinlens::postgresql {

/// Of a built-in type, by its OID and the modifier that holds its size. Any other is unknown.
SqlType builtInType(std::int64_t oid, int modifier);

std::vector<ListedTable> listTables(Connection& connection, const Progress& progress);
std::optional<Table> describeTable(Connection& connection, const syntax::Path& name, const Progress& progress);

}  // namespace joinlens::postgresql
