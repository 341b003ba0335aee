#include "model/base/files.h"

#include "model/base/memory_budget.h"
#include "model/base/text.h"

#include <QDateTime>
#include <QDirIterator>
#include <QSaveFile>

#include <zlib.h>

#include <memory>

namespace joinlens {

namespace {

QFileInfo infoOf(const std::string& path)
{
    return QFileInfo(QString::fromStdString(path));
}

}  // namespace

std::string readFile(const std::string& path, std::size_t mostBytes)
{
    if (infoOf(path).isDir())
        throw FileError(path, "it is a folder, not a file");
    QFile file(QString::fromStdString(path));
    if (!(path == "-" ? file.open(stdin, QIODevice::ReadOnly) : file.open(QIODevice::ReadOnly)))
        throw FileError(path, file.errorString().toStdString());
    constexpr std::size_t chunk = std::size_t{1} << 16U;
    std::string bytes;
    bytes.reserve(std::min(static_cast<std::size_t>(file.size()), mostBytes) + chunk);
    while (bytes.size() < mostBytes) {
        const std::size_t before = bytes.size();
        bytes.resize(before + std::min(chunk, mostBytes - before));
        const qint64 read = file.read(bytes.data() + before, static_cast<qint64>(bytes.size() - before));
        if (read < 0)
            throw FileError(path, file.errorString().toStdString());
        bytes.resize(before + read);
        if (read == 0)
            break;
    }
    return bytes;
}

std::string readTextFile(const std::string& path)
{
    std::string bytes = readFile(path);
    const Encoding encoding = detectEncoding(bytes);
    return decode(std::move(bytes), encoding);
}

std::string readUnpacked(const std::string& path, const Progress& progress, std::size_t mostBytes)
{
    if (readFile(path, 2) != "\x1F\x8B")
        return readFile(path, mostBytes);
    const std::unique_ptr<gzFile_s, int (*)(gzFile)> file(gzopen(QFile::encodeName(QString::fromStdString(path)), "rb"),
                                                          gzclose);
    std::string bytes;
    std::string chunk(std::min<std::size_t>(1 << 18, mostBytes), '\0');
    for (int count = 1; file && count > 0 && bytes.size() < mostBytes;) {
        progress.check();
        // The text grows by doubling, and is then held again as cells.
        if (bytes.size() > defaultMemoryBudget() / 4)
            throw FileError(path, "it unpacks to more than there is memory for");
        count = gzread(file.get(), chunk.data(), static_cast<unsigned>(chunk.size()));
        bytes.append(chunk, 0, std::max(count, 0));
    }
    int status = Z_OK;
    gzerror(file.get(), &status);
    if (!file || (status != Z_OK && bytes.size() < mostBytes))
        throw FileError(path, status == Z_BUF_ERROR ? "the gzip file is cut off" : "the gzip file is damaged");
    return bytes;
}

void writeFile(const std::string& path, std::string_view bytes)
{
    // Qt 6.4 commits a file whose buffer could not be flushed, so there is no buffer.
    QSaveFile file(QString::fromStdString(path));
    if (!file.open(QIODevice::WriteOnly | QIODevice::Unbuffered))
        throw FileError(path, file.errorString().toStdString());
    errno = 0;
    // After a short write, Qt has no words for the cause.
    if (file.write(bytes.data(), std::ssize(bytes)) != std::ssize(bytes) || !file.flush())
        throw FileError(path, errno == 0 ? file.errorString().toStdString() : std::generic_category().message(errno));
    if (!file.commit())
        throw FileError(path, file.errorString().toStdString());
}

std::vector<std::string> filesAt(const std::string& path, const std::vector<std::string>& suffixes, bool recursive)
{
    if (!infoOf(path).isDir())
        return {path};
    QStringList patterns;
    for (const std::string& suffix : suffixes)
        patterns << QString::fromStdString("*." + suffix);
    std::vector<std::string> files;
    QDirIterator found(QString::fromStdString(path), patterns, QDir::Files,
                       recursive ? QDirIterator::Subdirectories : QDirIterator::NoIteratorFlags);
    while (found.hasNext()) {
        const QFileInfo file = found.nextFileInfo();
        if (!file.fileName().startsWith("~$"))  // Excel's lock on an open workbook.
            files.push_back(file.filePath().toStdString());
    }
    if (files.empty())
        throw FileError(path, "the folder has no " + listed(suffixes, "or") + " file");
    std::sort(files.begin(), files.end());
    return files;
}

bool fileExists(const std::string& path)
{
    return infoOf(path).exists();
}

std::string fileStamp(const std::string& path)
{
    const QFileInfo info = infoOf(path);
    return std::to_string(info.size()) + "@"
           + std::to_string(info.exists() ? info.lastModified().toMSecsSinceEpoch() : 0);
}

std::string fileName(const std::string& path)
{
    return infoOf(path).fileName().toStdString();
}

std::string fileStem(const std::string& path)
{
    return infoOf(path).completeBaseName().toStdString();
}

std::string fileSuffix(const std::string& path)
{
    return asciiLower(infoOf(path).suffix().toStdString());
}

}  // namespace joinlens
