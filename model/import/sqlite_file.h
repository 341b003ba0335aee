#pragma once

#include "model/import/loaded_file.h"

namespace joinlens {

/// The tables and views of a SQLite database, with their declared keys. Throws `FileError`.
/// `name` can qualify them; without it, the file's own name can.
LoadedFile readSqliteFile(const std::string& path, const std::string& name, const Progress& progress);

}  // namespace joinlens
