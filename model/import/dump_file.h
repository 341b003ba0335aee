#pragma once

#include "model/import/import_options.h"
#include "model/import/loaded_file.h"

namespace joinlens {

/// The tables, keys and views of a dump, or of any script of CREATE TABLE and INSERT. Nothing in it is run.
/// The text is UTF-8, apart from MySQL's binary values. Throws `FileError`.
LoadedFile readDump(std::string_view text, const DataFile& file, const Progress& progress);

/// If the script holds rows: its queries, which are what is left for the editor once it is loaded as data.
std::optional<std::string> queriesBesideRows(std::string_view script);

}  // namespace joinlens
