#pragma once

#include "model/base/memory_budget.h"
#include "model/import/file_formats.h"
#include "model/import/import_options.h"
#include "model/import/loaded_file.h"
#include "model/run/grid.h"

#include <deque>

namespace joinlens {

/// Delimited text that would not fit into `maxMemory` stays on the disk. Throws `FileError`.
LoadedFile readDataFile(const DataFile& file, const Progress& progress, std::size_t maxMemory = defaultMemoryBudget());

/// A table as the preview shows it.
struct ImportedTable {
    Table definition;
    SharedGrid rows;
    ImportOptions detected;  // The options as given, with what was detected filled in.
    ReadingNotes notes;
};

/// The table of a delimited file, or those of a workbook's sheets. Throws `FileError`.
std::vector<ImportedTable> importFile(const DataFile& file, const Progress& progress);
/// Cells copied from a spreadsheet.
ImportedTable importText(std::string_view text, const ImportOptions& options, const std::string& place,
                         const Progress& progress);

/// Keeps what was read from files, until they or their options change.
class DataFileCache {
public:
    struct Needs {
        std::size_t maxMemory = defaultMemoryBudget();
        LikelyColumns likelyColumns = {};  // A file that is known is not read again for these.
    };

    /// Reads the larger of these files side by side, so that `load` finds them known.
    void readTogether(const std::vector<DataFile>& files, const Needs& needs, const Progress& progress);
    /// Throws `FileError`.
    const LoadedFile& load(const DataFile& file, const Needs& needs, const Progress& progress);
    void forgetAllBut(const std::vector<DataFile>& files);

private:
    struct Entry {
        DataFile file;
        std::string stamp;  // Of the file and of the limit on memory.
        LoadedFile loaded = {};
        std::exception_ptr failure = {};
    };

    /// A new entry, still to be filled, unless the file is known as it now is.
    std::optional<Entry> entryIfUnknown(const DataFile& file, const Needs& needs);
    static void fill(Entry& entry, const Needs& needs, const Progress& progress);

    std::deque<Entry> m_entries;
};

}  // namespace joinlens
