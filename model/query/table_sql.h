#pragma once

#include "model/query/catalog.h"

namespace joinlens {

// SQL that recreates a table in a script. Each statement ends in a semicolon and a line break.

/// Its types are wide enough for these rows.
std::string createStatement(const Table& table, const std::vector<Row>& rows, Dialect dialect);
/// Empty if there are no rows.
std::string insertStatements(const Table& table, const std::vector<Row>& rows, Dialect dialect);
std::string cellSql(const Value& value, const SqlType& type, Dialect dialect = {});

}  // namespace joinlens
