// What DuckDB's catalog says of tables and views.

#pragma once

#include "model/connections/duckdb/instance.h"

namespace joinlens::duck {

std::vector<ListedTable> tablesIn(Instance& instance, const std::string& catalog, const Progress& progress);
/// With types, collations and NOT NULL.
Table columnsOfTable(Instance& instance, const std::string& catalog, const ListedTable& listed,
                     const Progress& progress);
void addKeys(Table& table, Instance& instance, const std::string& catalog, const Progress& progress);

}  // namespace joinlens::duck
