#include "model/import/data_files.h"

#include "model/base/text.h"
#include "model/columns/table_grid.h"
#include "model/import/cell_table.h"
#include "model/import/file_blocks.h"
#include "model/import/formats/formats.h"
#include "model/import/large_text_table.h"

#include <fmt/core.h>

#include <algorithm>

namespace joinlens {

namespace {

ImportedTable previewOf(CellTable& table, const Progress& progress)
{
    const WantedColumns columns = columnsAsDeclared(table, table.definition());
    return {table.definition(), gridOf(table.definition(), table.read(columns, progress)), table.detected(),
            table.notes(columns, progress)};
}

}  // namespace

LoadedFile readDataFile(const DataFile& file, const Progress& progress, std::size_t maxMemory)
{
    // Text is held as cells and as values too.
    const std::size_t mostBytes = maxMemory / 4;
    progress.report("Reading " + fileName(file.path));
    const DataFormat& format = formatOf(file.path);
    if (!file.schemaOnly && format.readLarge && unpacksToMoreThan(file.path, mostBytes, progress))
        return format.readLarge(file, mostBytes, progress);
    if (!file.schemaOnly)
        return format.read(file, progress);
    if (!format.mayBeSchema)
        throw FileError(file.path, "a schema is a SQL script or a dump; add this file as data");
    return dumpFormat().read(file, progress);
}

std::vector<ImportedTable> importFile(const DataFile& file, const Progress& progress)
{
    const LoadedFile loaded = readDataFile(file, progress);
    std::vector<ImportedTable> tables;
    for (const std::shared_ptr<DataTable>& table : loaded.tables) {
        auto* large = dynamic_cast<LargeTextTable*>(table.get());
        if (auto* cells = large ? &large->head() : dynamic_cast<CellTable*>(table.get())) {
            std::vector<std::string>& notices = tables.emplace_back(previewOf(*cells, progress)).notes.notices;
            notices.insert(notices.begin(), loaded.notices.begin(), loaded.notices.end());
        }
    }
    if (tables.empty())
        throw FileError(file.path, "it declares its own types, and has no options");
    return tables;
}

ImportedTable importText(std::string_view text, const ImportOptions& options, const std::string& place,
                         const Progress& progress)
{
    return previewOf(*tableOfText(std::string(text), {place, "", options}, progress), progress);
}

const LoadedFile& DataFileCache::load(const DataFile& file, const Progress& progress, std::size_t maxMemory)
{
    const std::string stamp = fmt::format("{} {} {}", fileStamp(file.path), fileStamp(file.path + "-wal"), maxMemory);
    std::erase_if(m_entries, [&](const Entry& entry) { return entry.file == file && entry.stamp != stamp; });
    auto known = std::ranges::find(m_entries, file, &Entry::file);
    if (known == m_entries.end()) {
        Entry entry{file, stamp};
        try {
            entry.loaded = readDataFile(file, progress, maxMemory);
        } catch (const FileError&) {
            // A database may only be locked for now; a broken text file stays broken until it changes.
            if (formatOf(file.path).mayBeLocked)
                throw;
            entry.failure = std::current_exception();
        } catch (const std::bad_alloc&) {
            entry.failure = std::make_exception_ptr(FileError(file.path, "there is not enough memory to read it"));
        }
        known = m_entries.insert(m_entries.end(), std::move(entry));
    }
    if (known->failure)
        std::rethrow_exception(known->failure);
    return known->loaded;
}

void DataFileCache::forgetAllBut(const std::vector<DataFile>& files)
{
    std::erase_if(m_entries, [&files](const Entry& entry) { return !contains(files, entry.file); });
}

}  // namespace joinlens
