#include "model/connections/duckdb/c_api.h"
#include "model/import/cell_table.h"
#include "model/import/decoded_text.h"
#include "model/import/file_blocks.h"
#include "model/import/formats/formats.h"
#include "model/import/large_text_table.h"
#include "model/import/other_formats.h"

#include <algorithm>

namespace joinlens {

namespace {

bool takesDelimited(const FileHead& head)
{
    refuseOtherText(head);
    return true;
}

LoadedFile loadDelimited(const DataFile& given, const Progress& progress)
{
    DataFile file = given;
    std::string bytes = readUnpacked(file.path, progress);
    const Encoding encoding = file.options.encoding ? *file.options.encoding : detectEncoding(bytes);
    file.options.encoding = encoding;
    DecodedText decoded = decodedText(std::move(bytes), encoding, file.path);
    if (std::string_view(decoded.text).substr(0, 512).find('\0') != std::string_view::npos)
        throw FileError(file.path, "it is not a SQLite database, a workbook or a dump, and as text it holds NUL "
                                   "characters. If it is text, choose its encoding in the preview, or with --encoding");
    return {{tableOfText(std::move(decoded.text), file, progress)}, {}, std::move(decoded.notices)};
}

LoadedFile loadLargeDelimited(const DataFile& file, std::size_t mostBytes, const Progress& progress)
{
    constexpr std::size_t longestHead = std::size_t{4} << 20U;
    constexpr std::size_t shortestHead = std::size_t{64} << 10U;
    // The machine may have room for it, although the limit of a run has not.
    if (duck::whyUnavailable() && unpackedSize(file.path, progress) <= defaultMemoryBudget() / 4)
        return loadDelimited(file, progress);
    requireDuckDb(file.path, "it is too large for memory, and so is read by DuckDB");
    const auto table =
        std::make_shared<LargeTextTable>(file, std::clamp(mostBytes, shortestHead, longestHead), progress);
    return {{table}, {}, table->notices()};
}

}  // namespace

DataFormat delimitedFormat()
{
    return {.suffixes = {"csv", "tsv", "tab", "psv", "csv.gz", "tsv.gz", "tab.gz", "psv.gz"},
            .takes = takesDelimited,
            .read = loadDelimited,
            .readLarge = loadLargeDelimited,
            .hasOptions = true,
            .mayBeSchema = true};
}

}  // namespace joinlens
