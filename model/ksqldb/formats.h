// The formats of keys and values. Each is named in upper case, and is empty where the script leaves it open.

#pragma once

#include "model/ksqldb/clauses.h"

#include <string>
#include <string_view>
#include <vector>

namespace joinlens::ksqldb {

std::string keyFormatOf(const Table& source);
std::string valueFormatOf(const Table& source);
/// For a source that is declared at this offset of the script.
std::string defaultKeyFormat(const Catalog& catalog, int offset);
bool usesSchemaRegistry(std::string_view format);
/// Whether the sink writes its type's default in place of a NULL.
bool writesDefaults(const Table& sink);

/// Why the format cannot hold columns of these types: "holds only one column". Empty if it can.
std::string formatLimit(std::string_view format, const std::vector<SqlType>& types);

/// The properties that are in force for a table which has just been created.
Properties effectiveProperties(const Table& table, const Catalog& catalog);

}  // namespace joinlens::ksqldb
