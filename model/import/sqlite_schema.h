#pragma once

#include "model/columns/sqlite.h"
#include "model/query/catalog.h"

namespace joinlens {

// These fill in a table that has its name. They throw `SqliteError`.

void readColumns(const SqliteConnection& database, Table& table);
void readKeys(const SqliteConnection& database, Table& table);
/// The database must take all text for equal under a collation that it lacks.
void readCollationsOfView(const SqliteConnection& database, Table& view);

}  // namespace joinlens
