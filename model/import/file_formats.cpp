#include "model/import/file_formats.h"

#include "model/import/dump_signs.h"
#include "model/import/file_blocks.h"
#include "model/import/formats/formats.h"
#include "model/import/other_formats.h"

#include <QRegularExpression>

#include <algorithm>
#include <cassert>

namespace joinlens {

namespace {

std::string withoutGzip(const std::string& path)
{
    return fileSuffix(path) == "gz" ? fileStem(path) : path;
}

FileHead headOf(const std::string& path)
{
    constexpr std::size_t headBytes = 2048;
    return {.path = path,
            .suffix = fileSuffix(withoutGzip(path)),
            .bytes = readUnpacked(path, Progress(), headBytes),
            .gzipped = isGzipped(path)};
}

}  // namespace

const DataFormat& formatOf(const std::string& path)
{
    const FileHead head = headOf(path);
    const std::vector<DataFormat>& formats = dataFormats();
    for (const DataFormat& format : formats) {
        if (!format.signature.empty() && head.bytes.starts_with(format.signature)) {
            requireUnpacked(head);
            return format;
        }
    }
    refuseOtherBinary(head);
    const auto taker = std::find_if(formats.rbegin(), formats.rend(),
                                    [&head](const DataFormat& format) { return format.takes(head); });
    assert(taker != formats.rend());
    return *taker;
}

bool namesItsTables(const std::string& path)
{
    return std::ranges::any_of(dataFormats(), [&path](const DataFormat& format) {
        return format.namesItsTables && contains(format.suffixes, fileSuffix(path));
    });
}

const std::vector<std::string>& dataSuffixes()
{
    static const std::vector<std::string> suffixes = [] {
        std::vector<std::string> all;
        for (const DataFormat& format : dataFormats()) {
            if (format.countsInFolders)
                append(all, format.suffixes);
        }
        return all;
    }();
    return suffixes;
}

bool isDumpFile(const std::string& path)
{
    try {
        return isDump(headOf(path).text());
    } catch (const FileError&) {
        return false;
    }
}

std::string tableNameOf(const DataFile& file)
{
    return file.name.empty() ? tableNameOfFile(file.path) : file.name;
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
