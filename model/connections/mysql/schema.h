#pragma once

// The tables of MySQL and MariaDB, as ours.

#include "model/connections/connection.h"

namespace joinlens::mysql {

std::vector<ListedTable> listTables(Connection& connection, const Progress& progress);
std::optional<Table> describeTable(Connection& connection, const syntax::Path& name, const Progress& progress);

}  // namespace joinlens::mysql
