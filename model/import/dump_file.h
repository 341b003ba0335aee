#pragma once

#include "model/import/import_options.h"
#include "model/import/loaded_file.h"

namespace joinlens {

/// Whether a text that begins so says that pg_dump, mysqldump or the like wrote it.
bool isDump(std::string_view head);
bool isSqliteDump(std::string_view head);
/// The encoding that a dump names near its start.
std::optional<Encoding> encodingOfDump(std::string_view head);

/// The tables, keys and views of a dump, or of any script of CREATE TABLE and INSERT. Nothing in it is run.
/// The text is UTF-8, apart from MySQL's binary values. Throws `FileError`.
LoadedFile readDump(std::string_view text, const DataFile& file, const Progress& progress);

/// If the script holds rows: its queries, which are what is left for the editor once it is loaded as data.
std::optional<std::string> queriesBesideRows(std::string_view script);

}  // namespace joinlens
