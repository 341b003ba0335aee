#pragma once

#include "model/data/data_table.h"
#include "model/data/grid_table.h"

namespace joinlens {

enum class DataFormat { Delimited, Workbook, Sqlite };

/// By the file's first bytes and its name. Throws `FileError` if it is none of these.
DataFormat formatOf(const std::string& path);
const std::vector<std::string>& dataSuffixes();

/// The table of a delimited file, or those of a workbook's sheets. Throws `FileError`.
std::vector<ImportedTable> importFile(const DataFile& file, const Progress& progress);
/// Cells copied from a spreadsheet.
ImportedTable importText(std::string_view text, ImportOptions options, const std::string& place,
                         const Progress& progress);

struct LoadedFile {
    DataTables tables;
    std::vector<std::string> notices;
};

/// Keeps what was read from files, until they or their options change.
class DataFileCache {
public:
    /// Throws `FileError`.
    const LoadedFile& load(const DataFile& file, const Progress& progress);
    void forgetAllBut(const std::vector<DataFile>& files);

private:
    struct Entry {
        DataFile file;
        std::string stamp;
        LoadedFile loaded = {};
        std::exception_ptr failure = {};
    };
    std::deque<Entry> m_entries;
};

}  // namespace joinlens
