#pragma once

#include "model/connections/connection.h"
#include "model/import/data_table.h"

namespace joinlens {

/// DuckDB, with the files' tables beside those of the address's database, if it has one. Each of `declared` that has a
/// `dataSource` gives the name, types and keys under which that file's table is seen.
///
/// A statement can read such a table once it has been described. Describing it throws `FileError` if its file is bad,
/// or does not fit the declaration.
std::unique_ptr<Connection> connectWithFiles(const Address& address, const DataTables& files,
                                             const std::vector<Table>& declared, const Connection::Settings& settings,
                                             const Progress& progress);

/// Whether one of them should be left in its file, and counted by DuckDB.
bool areTooLargeForMemory(const DataTables& files, std::size_t maxMemory);

}  // namespace joinlens
