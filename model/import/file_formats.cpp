#include "model/import/file_formats.h"

#include "model/base/files.h"
#include "model/base/ids.h"
#include "model/base/text.h"
#include "model/import/dump_signs.h"

#include <QRegularExpression>

#include <array>

namespace joinlens {
namespace {

using namespace std::string_view_literals;

struct Signature {
    std::string_view bytes;
    std::size_t offset;
    std::string_view what;
};

constexpr std::array<Signature, 21> otherFormats = {{
    {"\xD0\xCF\x11\xE0", 0, "an old or password-protected Excel file; save it as plain xlsx or CSV"},
    {"PGDMP", 0, "a pg_dump archive in the custom format; make a script of it with pg_restore -f"},
    {"toc.dat\0"sv, 0, "a pg_dump archive in the tar format; make a script of it with pg_restore -f"},
    {"PAR1\x15", 0, "a Parquet file; export it as CSV"},
    {"ARROW1\0"sv, 0, "an Arrow or Feather file; export it as CSV"},
    {"ORC\x0A", 0, "an ORC file; export it as CSV"},
    {"Obj\x01", 0, "an Avro file; export it as CSV"},
    {"\x89HDF", 0, "an HDF5 file; export it as CSV"},
    {"DUCK", 8, "a DuckDB database; export its tables as CSV"},
    {"Standard Jet DB", 4, "an Access database; export its tables as CSV or xlsx"},
    {"Standard ACE DB", 4, "an Access database; export its tables as CSV or xlsx"},
    {"$FL2@", 0, "an SPSS file; export it as CSV"},
    {"1AY&SY", 4, "compressed with bzip2; unpack it first, or use gzip"},
    {"\xFD"
     "7zXZ",
     0, "compressed with xz; unpack it first, or use gzip"},
    {"\x28\xB5\x2F\xFD", 0, "compressed with Zstandard; unpack it first, or use gzip"},
    {"7z\xBC\xAF", 0, "a 7-Zip archive; unpack it first"},
    {"Rar!\x1A", 0, "a RAR archive; unpack it first"},
    {"ustar", 257, "a tar archive; unpack it first"},
    {"%PDF-", 0, "a PDF document, not a table"},
    {"\x89PNG", 0, "a PNG picture, not a table"},
    {"\xFF\xD8\xFF", 0, "a JPEG picture, not a table"},
}};

constexpr std::size_t headBytes = 2048;

std::string withoutGzip(const std::string& path)
{
    return fileSuffix(path) == "gz" ? fileStem(path) : path;
}

std::string_view otherTextFormat(std::string_view text, const std::string& suffix)
{
    static const QRegularExpression json(R"(^\s*(\[\s*)?\{\s*"[^"]*"\s*:)");
    static const QRegularExpression markup(R"(^\s*<(\?xml|!doctype|html|table))",
                                           QRegularExpression::CaseInsensitiveOption);
    const QString start = QString::fromUtf8(text.data(), std::ssize(text));
    if (suffix == "jsonl" || suffix == "ndjson")
        return "JSON lines; export it as CSV";
    if (suffix == "json" || json.match(start).hasMatch())
        return "JSON; export it as CSV";
    if (markup.match(start).hasMatch())
        return "XML or HTML; open it in a spreadsheet program, and save it as xlsx or CSV";
    return suffix == "parquet" ? "a Parquet file; export it as CSV" : "";
}

}  // namespace

DataFormat formatOf(const std::string& path)
{
    const std::string head = readUnpacked(path, Progress(), headBytes);
    const std::string suffix = fileSuffix(withoutGzip(path));
    const bool database = head.starts_with("SQLite format 3");
    const bool zip = head.starts_with("PK\x03\x04");
    if ((database || zip) && readFile(path, 2) != head.substr(0, 2))
        throw FileError(path, "only text can be read gzipped; unpack it first");
    if (database)
        return DataFormat::Sqlite;
    for (const Signature& format : otherFormats) {
        const bool found =
            head.size() >= format.offset && std::string_view(head).substr(format.offset).starts_with(format.bytes);
        // The letters of some could as well stand in a header.
        const bool mayBeText = isAscii(format.bytes) && contains(std::array{"csv", "tsv", "txt"}, suffix)
                               && head.find('\0') == std::string::npos;
        if (found && !mayBeText)
            throw FileError(path, "it is " + std::string(format.what));
    }
    if (suffix.starts_with("sqlite") || suffix == "db" || suffix == "db3")
        throw FileError(path, "it is not a SQLite database");
    if (zip || suffix == "xlsx" || suffix == "xlsm")
        return DataFormat::Workbook;
    const std::string text = decode(head, detectEncoding(head));
    if (isDump(text) || suffix == "sql" || suffix == "ddl")
        return DataFormat::Dump;
    if (const std::string_view other = otherTextFormat(text, suffix); !other.empty())
        throw FileError(path, "it is " + std::string(other));
    return DataFormat::Delimited;
}

bool isDumpFile(const std::string& path)
{
    try {
        const std::string head = readUnpacked(path, Progress(), headBytes);
        return isDump(decode(head, detectEncoding(head)));
    } catch (const FileError&) {
        return false;
    }
}

const std::vector<std::string>& dataSuffixes()
{
    static const std::vector<std::string> suffixes = {"csv",    "tsv",  "tab",  "psv",    "csv.gz",  "tsv.gz", "tab.gz",
                                                      "psv.gz", "xlsx", "xlsm", "sqlite", "sqlite3", "db",     "db3"};
    return suffixes;
}

std::string tableNameOfFile(const std::string& path)
{
    return plainName(fileStem(withoutGzip(path)));
}

std::string plainName(const std::string& name)
{
    static const QRegularExpression others(R"(\W+)", QRegularExpression::UseUnicodePropertiesOption);
    const QString plain = QString::fromStdString(name).replace(others, " ").simplified().replace(' ', '_');
    return plain.isEmpty() ? "data" : plain.toStdString();
}

}  // namespace joinlens
