#pragma once

#include "model/import/import_options.h"
#include "model/import/loaded_file.h"

namespace joinlens {

/// One object to a line, and a column for each key. All lines have a say in the types. Throws `FileError`.
LoadedFile readJsonLines(const DataFile& file, const Progress& progress);

}  // namespace joinlens
