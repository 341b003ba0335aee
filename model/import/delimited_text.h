#pragma once

#include "model/import/cell_grid.h"
#include "model/import/import_options.h"

namespace joinlens {

/// Comma, semicolon, tab or `|`: that of a `sep=` line, or else the one that splits the first lines most evenly.
char detectSeparator(std::string_view text, std::optional<Quoting> quoting);

/// The text is UTF-8; `path` is for messages. Throws `FileError` for a quote that is never closed.
Sheet splitDelimited(std::string_view text, char separator, std::optional<Quoting> quoting, const std::string& path,
                     const Progress& progress);

}  // namespace joinlens
