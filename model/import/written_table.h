#pragma once

#include "model/import/grid_layout.h"
#include "model/import/text_source.h"
#include "model/import/written_column.h"

namespace joinlens {

/// The columns of a delimited file or a sheet, as they are written.
struct WrittenTable {
    std::size_t headerLine = 0;  // 0 if there is no header.
    RowLines lines;
    std::vector<WrittenColumn> columns;
    std::vector<std::string> notices;
    /// Reads all the cells at these places from the text again. Throws `FileError` if that has changed.
    std::function<std::vector<Column>(const std::vector<std::size_t>& places, const Progress&)> readAgain;
};

/// `path` is for messages. These two throw `FileError` if there is no table, or a row is wider than its header.
WrittenTable writtenTable(const Sheet& sheet, const ImportOptions& options, const std::string& path,
                          const Progress& progress);

/// How to go through delimited text.
struct TextReading {
    TextSource source;
    ImportOptions options;  // With a separator.
    std::string path;
    /// If set, a wide table leaves other columns in the text where it can, so the source must outlive the table.
    std::function<bool(const std::string& name)> isLikelyUsed = {};
    std::size_t rangeBytes = std::size_t{1} << 16U;
};

WrittenTable writtenTable(const TextReading& reading, const Progress& progress);

}  // namespace joinlens
