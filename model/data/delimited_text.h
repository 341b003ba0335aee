#pragma once

#include "model/data/cell_grid.h"
#include "model/data/progress.h"

namespace joinlens {

/// Comma, semicolon, tab or `|`: that of a `sep=` line, or else the one that splits the first lines most evenly.
char detectSeparator(std::string_view text);

/// The text is UTF-8; `path` is for messages. Throws `FileError` for a quote that is never closed.
CellGrid splitDelimited(std::string_view text, char separator, const std::string& path, const Progress& progress);

}  // namespace joinlens
