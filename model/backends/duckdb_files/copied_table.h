#pragma once

#include "model/connections/duckdb/instance.h"
#include "model/import/scanned_table.h"

namespace joinlens {

/// Copies the rows into a new table of DuckDB's, and tells how to read them from there. A column whose values DuckDB's
/// type would change or refuse becomes text.
ScannedTable::Scan copyInto(duck::Instance& duckdb, const std::string& name, const RowTable& rows,
                            const WantedColumns& columns, const Progress& progress);

}  // namespace joinlens
