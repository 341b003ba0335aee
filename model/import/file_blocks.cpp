#include "model/import/file_blocks.h"

#include "model/base/files.h"
#include "model/base/json.h"

#include <QFile>

#include <zlib.h>

#include <memory>

namespace joinlens {

bool isGzipped(const std::string& path)
{
    return readFile(path, 2) == "\x1F\x8B";
}

void forEachBlock(const std::string& path, const Progress& progress, const std::function<bool(std::string_view)>& visit)
{
    const std::unique_ptr<gzFile_s, int (*)(gzFile)> file(gzopen(QFile::encodeName(qs(path)), "rb"), gzclose);
    if (!file)
        throw FileError(path, std::generic_category().message(errno));
    std::string block(std::size_t{1} << 18U, '\0');
    for (int count = 0; (count = gzread(file.get(), block.data(), static_cast<unsigned>(block.size()))) > 0;) {
        progress.check();
        if (!visit(std::string_view(block).substr(0, count)))
            return;
    }
    int status = Z_OK;
    gzerror(file.get(), &status);
    if (status == Z_ERRNO)
        throw FileError(path, std::generic_category().message(errno));
    if (status != Z_OK)
        throw FileError(path, status == Z_BUF_ERROR ? "the gzip file is cut off" : "the gzip file is damaged");
}

std::size_t unpackedSize(const std::string& path, const Progress& progress)
{
    if (!isGzipped(path))
        return QFile(qs(path)).size();
    std::size_t size = 0;
    forEachBlock(path, progress, [&size](std::string_view bytes) {
        size += bytes.size();
        return true;
    });
    return size;
}

bool unpacksToMoreThan(const std::string& path, std::size_t bytes, const Progress& progress)
{
    constexpr std::size_t bestRatioOfGzip = 1032;
    return QFile(qs(path)).size() * bestRatioOfGzip > bytes && unpackedSize(path, progress) > bytes;
}

}  // namespace joinlens
