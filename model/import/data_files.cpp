#include "model/import/data_files.h"

#include "model/base/text.h"
#include "model/import/cell_table.h"
#include "model/import/delimited_text.h"
#include "model/import/dump_file.h"
#include "model/import/dump_signs.h"
#include "model/import/sqlite_file.h"
#include "model/import/workbook.h"

#include <fmt/core.h>

#include <algorithm>

namespace joinlens {

namespace {

struct DecodedText {
    std::string text;
    std::vector<std::string> notices = {};
};

DecodedText decodedText(std::string bytes, const Encoding& encoding, const std::string& path)
{
    constexpr std::string_view toChoose = "If that is wrong, choose the encoding in the preview, or with --encoding.";
    const bool marksLosses = bytes.find(replacementCharacter) != std::string::npos;
    DecodedText decoded{decode(std::move(bytes), encoding)};
    const std::string& text = decoded.text;
    const auto lineOf = [&text](std::size_t offset) { return std::count(text.data(), text.data() + offset, '\n') + 1; };
    if (!encoding.isUnicode()) {
        const auto first = static_cast<std::size_t>(std::ranges::find_if(text, isContinuationByte) - text.begin());
        decoded.notices.push_back(fmt::format("{}:{}: the text is read as {}. {}", path,
                                              lineOf(first < text.size() ? first : 0), encoding.name, toChoose));
    }
    if (const std::size_t lost = text.find(replacementCharacter); lost != std::string::npos && !marksLosses)
        decoded.notices.push_back(fmt::format("{}:{}: bytes that mean nothing in the encoding {} are read as {}. {}",
                                              path, lineOf(lost), encoding.name, replacementCharacter, toChoose));
    return decoded;
}

Table tableNamed(std::string name, std::string database = {})
{
    Table table;
    table.name = std::move(name);
    table.database = std::move(database);
    return table;
}

std::string nameOf(const DataFile& file)
{
    return file.name.empty() ? tableNameOfFile(file.path) : file.name;
}

std::shared_ptr<CellTable> tableOfText(std::string text, const DataFile& file, const Progress& progress)
{
    ImportOptions options = file.options;
    const char separator = options.separator ? *options.separator : detectSeparator(text, options.quoting);
    options.separator = separator;
    const Sheet sheet = splitDelimited(text, separator, options.quoting, file.path, progress);
    std::string().swap(text);
    return std::make_shared<CellTable>(sheet, tableNamed(nameOf(file)), file.path, file.path, options, progress);
}

LoadedFile readDelimited(DataFile file, const Progress& progress)
{
    std::string bytes = readUnpacked(file.path, progress);
    const Encoding encoding = file.options.encoding ? *file.options.encoding : detectEncoding(bytes);
    file.options.encoding = encoding;
    DecodedText decoded = decodedText(std::move(bytes), encoding, file.path);
    if (std::string_view(decoded.text).substr(0, 512).find('\0') != std::string_view::npos)
        throw FileError(file.path, "it is not a SQLite database, a workbook or a dump, and as text it holds NUL "
                                   "characters. If it is text, choose its encoding in the preview, or with --encoding");
    return {{tableOfText(std::move(decoded.text), file, progress)}, {}, std::move(decoded.notices)};
}

LoadedFile readSheets(const DataFile& file, const Progress& progress)
{
    Workbook workbook = readWorkbook(file.path, progress);
    if (workbook.sheets.empty())
        throw FileError(file.path,
                        "the workbook has no cells" + (workbook.notices.empty() ? "" : ". " + workbook.notices[0]));
    LoadedFile loaded;
    loaded.notices = std::move(workbook.notices);
    const bool several = workbook.sheets.size() > 1;
    for (const Sheet& sheet : workbook.sheets) {
        Table named = several ? tableNamed(plainName(sheet.name), nameOf(file)) : tableNamed(nameOf(file));
        const std::string place = several ? file.path + "[" + sheet.name + "]" : file.path;
        loaded.tables.push_back(
            std::make_shared<CellTable>(sheet, std::move(named), file.path, place, file.options, progress));
    }
    return loaded;
}

// A dump knows its encoding better than an option does that is meant for all files.
LoadedFile readDumpFile(const DataFile& file, const Progress& progress)
{
    std::string bytes = readUnpacked(file.path, progress);
    if (isSqliteDump(bytes) && !file.schemaOnly)
        return readSqliteDump(bytes, file.path, file.name, progress);
    const std::optional<Encoding> named = encodingOfDump(bytes);
    if (named == Encoding())
        return readDump(bytes, file, progress);
    const Encoding encoding =
        named ? *named : detectEncoding(bytes, file.options.encoding.value_or(Encoding::windows1252()));
    const DecodedText decoded = decodedText(std::move(bytes), encoding, file.path);
    LoadedFile loaded = readDump(decoded.text, file, progress);
    append(loaded.notices, decoded.notices);
    return loaded;
}

ImportedTable previewOf(CellTable& table, const Progress& progress)
{
    const WantedColumns columns = columnsAsDeclared(table, table.definition());
    return {table.definition(), table.read(columns, progress), table.detected(), table.notes(columns, progress)};
}

}  // namespace

LoadedFile readDataFile(const DataFile& file, const Progress& progress)
{
    progress.report("Reading " + fileName(file.path));
    const DataFormat format = formatOf(file.path);
    if (format == DataFormat::Dump || (file.schemaOnly && format == DataFormat::Delimited))
        return readDumpFile(file, progress);
    if (file.schemaOnly)
        throw FileError(file.path, "a schema is a SQL script or a dump; add this file as data");
    if (format == DataFormat::Sqlite)
        return readSqliteFile(file.path, file.name, progress);
    return format == DataFormat::Workbook ? readSheets(file, progress) : readDelimited(file, progress);
}

std::vector<ImportedTable> importFile(const DataFile& file, const Progress& progress)
{
    const LoadedFile loaded = readDataFile(file, progress);
    std::vector<ImportedTable> tables;
    for (const std::shared_ptr<DataTable>& table : loaded.tables) {
        if (auto* cells = dynamic_cast<CellTable*>(table.get())) {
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

const LoadedFile& DataFileCache::load(const DataFile& file, const Progress& progress)
{
    const std::string stamp = fileStamp(file.path) + fileStamp(file.path + "-wal");
    std::erase_if(m_entries, [&](const Entry& entry) { return entry.file == file && entry.stamp != stamp; });
    auto known = std::ranges::find(m_entries, file, &Entry::file);
    if (known == m_entries.end()) {
        Entry entry{file, stamp};
        try {
            entry.loaded = readDataFile(file, progress);
        } catch (const FileError&) {
            // A database may only be locked for now; a broken text file stays broken until it changes.
            if (formatOf(file.path) == DataFormat::Sqlite)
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
