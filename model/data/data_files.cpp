#include "model/data/data_files.h"

#include "model/data/delimited_text.h"
#include "model/data/sqlite_file.h"
#include "model/data/workbook.h"

#include <QRegularExpression>

namespace joinlens {

namespace {

// "Order lines (2)" can be typed without quotes as Order_lines_2.
std::string tableNameFrom(const std::string& name)
{
    static const QRegularExpression others(R"(\W+)", QRegularExpression::UseUnicodePropertiesOption);
    const QString plain = QString::fromStdString(name).replace(others, " ").simplified().replace(' ', '_');
    return plain.isEmpty() ? "data" : plain.toStdString();
}

LoadedFile readDataFile(const DataFile& file, const Progress& progress)
{
    progress.report("Reading " + fileName(file.path));
    LoadedFile loaded;
    if (formatOf(file.path) == DataFormat::Sqlite) {
        loaded.tables = readSqliteFile(file.path, file.name, progress);
        return loaded;
    }
    for (ImportedTable& table : importFile(file, progress)) {
        append(loaded.notices, table.notices);
        loaded.tables.push_back(std::make_shared<DataTable>(std::move(table.definition), file.path, table.rows));
    }
    return loaded;
}

}  // namespace

const std::vector<std::string>& dataSuffixes()
{
    static const std::vector<std::string> suffixes = {"csv",  "tsv",    "tab",     "psv", "xlsx",
                                                      "xlsm", "sqlite", "sqlite3", "db",  "db3"};
    return suffixes;
}

DataFormat formatOf(const std::string& path)
{
    const std::string head = readFile(path, 512);
    const std::string suffix = fileSuffix(path);
    if (head.starts_with("SQLite format 3"))
        return DataFormat::Sqlite;
    if (suffix.starts_with("sqlite") || suffix == "db" || suffix == "db3")
        throw FileError(path, "it is not a SQLite database");
    if (head.starts_with("\xD0\xCF\x11\xE0"))
        throw FileError(path, "it is an old or password-protected Excel file; save it as plain xlsx or CSV");
    if (head.starts_with("PK\x03\x04") || suffix == "xlsx" || suffix == "xlsm")
        return DataFormat::Workbook;
    if (decode(head, detectEncoding(head)).find('\0') != std::string::npos)
        throw FileError(path, "it is not a SQLite database, a workbook or delimited text");
    return DataFormat::Delimited;
}

ImportedTable importText(std::string_view text, ImportOptions options, const std::string& place,
                         const Progress& progress)
{
    const char separator = options.separator ? *options.separator : detectSeparator(text);
    options.separator = separator;
    return tableFromGrid(splitDelimited(text, separator, place, progress), options, place, progress);
}

std::vector<ImportedTable> importFile(const DataFile& file, const Progress& progress)
{
    std::vector<ImportedTable> tables;
    const std::string name = file.name.empty() ? tableNameFrom(fileStem(file.path)) : file.name;
    if (formatOf(file.path) == DataFormat::Delimited) {
        std::string bytes = readFile(file.path);
        ImportOptions options = file.options;
        const Encoding encoding = options.encoding ? *options.encoding : detectEncoding(bytes);
        options.encoding = encoding;
        tables.push_back(importText(decode(std::move(bytes), encoding), options, file.path, progress));
        tables.back().definition.name = name;
        return tables;
    }
    const std::vector<Sheet> sheets = readWorkbook(file.path, progress);
    if (sheets.empty())
        throw FileError(file.path, "the workbook has no cells");
    for (const Sheet& sheet : sheets) {
        tables.push_back(tableFromGrid(sheet.cells, file.options,
                                       sheets.size() > 1 ? file.path + "[" + sheet.name + "]" : file.path, progress));
        tables.back().definition.name = sheets.size() > 1 ? tableNameFrom(sheet.name) : name;
        tables.back().definition.database = sheets.size() > 1 ? name : "";
    }
    return tables;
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
