#pragma once

#include "model/import/loaded_file.h"

namespace joinlens {

/// The tables and views of a SQLite database, with their declared keys. Throws `FileError`.
/// `name` can qualify them; without it, the file's own name can.
LoadedFile readSqliteFile(const std::string& path, const std::string& name, const Progress& progress);

/// The same for the output of `sqlite3 .dump`. Only SQLite knows what its values and views mean, so it restores them
/// into a temporary file.
LoadedFile readSqliteDump(const std::string& text, const std::string& path, const std::string& name,
                          const Progress& progress);

}  // namespace joinlens
