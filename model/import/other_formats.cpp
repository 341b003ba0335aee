#include "model/import/other_formats.h"

#include "model/base/ids.h"
#include "model/base/text.h"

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

constexpr std::array<Signature, 20> otherFormats = {{
    {"\xD0\xCF\x11\xE0", 0, "an old or password-protected Excel file; save it as plain xlsx or CSV"},
    {"PGDMP", 0, "a pg_dump archive in the custom format; make a script of it with pg_restore -f"},
    {"toc.dat\0"sv, 0, "a pg_dump archive in the tar format; make a script of it with pg_restore -f"},
    {"ARROW1\0"sv, 0, "an Arrow or Feather file; export it as Parquet or CSV"},
    {"ORC\x0A", 0, "an ORC file; export it as Parquet or CSV"},
    {"Obj\x01", 0, "an Avro file; export it as Parquet or CSV"},
    {"\x89HDF", 0, "an HDF5 file; export it as CSV"},
    {"DUCK", 8, "a DuckDB database; connect to it, with Add data ▸ Connect or --connect duckdb:FILE"},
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

std::string_view otherTextFormat(std::string_view text, const std::string& suffix)
{
    static const QRegularExpression json(R"(^\s*(\[\s*)?\{\s*"[^"]*"\s*:)");
    static const QRegularExpression markup(R"(^\s*<(\?xml|!doctype|html|table))",
                                           QRegularExpression::CaseInsensitiveOption);
    const QString start = QString::fromUtf8(text.data(), std::ssize(text));
    if (suffix == "json" || json.match(start).hasMatch())
        return "JSON; if it has one object on each line, name it .jsonl, and otherwise export it as CSV";
    if (markup.match(start).hasMatch())
        return "XML or HTML; open it in a spreadsheet program, and save it as xlsx or CSV";
    return "";
}

}  // namespace

void refuseOtherBinary(const FileHead& head)
{
    const std::string_view bytes = head.bytes;
    for (const Signature& format : otherFormats) {
        const bool found = bytes.size() >= format.offset && bytes.substr(format.offset).starts_with(format.bytes);
        // The letters of some could as well stand in a header.
        const bool mayBeText = isAscii(format.bytes) && contains(std::array{"csv", "tsv", "txt"}, head.suffix)
                               && bytes.find('\0') == std::string::npos;
        if (found && !mayBeText)
            throw FileError(head.path, "it is " + std::string(format.what));
    }
}

void refuseOtherText(const FileHead& head)
{
    if (const std::string_view other = otherTextFormat(head.text(), head.suffix); !other.empty())
        throw FileError(head.path, "it is " + std::string(other));
}

void requireUnpacked(const FileHead& head)
{
    if (head.gzipped)
        throw FileError(head.path, "only text can be read gzipped; unpack it first");
}

}  // namespace joinlens
