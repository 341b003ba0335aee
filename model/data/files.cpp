#include "model/data/files.h"

#include "model/base/text.h"

#include <QDateTime>
#include <QDirIterator>
#include <QSaveFile>
#include <QStringConverter>

namespace joinlens {

namespace {

// Qt decodes Windows-1252 only where it is built with ICU, and it differs from Latin-1 only from 0x80 to 0x9F.
constexpr std::u16string_view windowsExtras = u"€\u0081‚ƒ„…†‡ˆ‰Š‹Œ\u008DŽ\u008F\u0090‘’“”•–—˜™š›œ\u009DžŸ";
constexpr char16_t firstExtra = 0x80;

QByteArrayView viewOf(std::string_view bytes)
{
    return {bytes.data(), static_cast<qsizetype>(bytes.size())};
}

QStringConverter::Encoding utf16(Encoding encoding)
{
    return encoding == Encoding::Utf16BigEndian ? QStringConverter::Utf16BE : QStringConverter::Utf16LE;
}

QFileInfo infoOf(const std::string& path)
{
    return QFileInfo(QString::fromStdString(path));
}

}  // namespace

std::string_view encodingName(Encoding encoding)
{
    switch (encoding) {
    case Encoding::Utf16LittleEndian: return "UTF-16";
    case Encoding::Utf16BigEndian: return "UTF-16 big-endian";
    case Encoding::Windows1252: return "Windows-1252";
    default: return "UTF-8";
    }
}

Encoding detectEncoding(std::string_view bytes)
{
    if (bytes.starts_with("\xEF\xBB\xBF"))
        return Encoding::Utf8WithBom;
    const auto zerosFrom = [bytes](std::size_t first) {
        const std::size_t end = std::min<std::size_t>(bytes.size(), 200);
        std::size_t zeros = 0;
        for (std::size_t i = first; i < end; i += 2)
            zeros += bytes[i] == 0 ? 1 : 0;
        return zeros * 3 > end;
    };
    if (bytes.starts_with("\xFF\xFE") || (zerosFrom(1) && !zerosFrom(0)))
        return Encoding::Utf16LittleEndian;
    if (bytes.starts_with("\xFE\xFF") || (zerosFrom(0) && !zerosFrom(1)))
        return Encoding::Utf16BigEndian;
    return viewOf(bytes).isValidUtf8() ? Encoding::Utf8 : Encoding::Windows1252;
}

std::string decode(std::string bytes, Encoding encoding)
{
    if (encoding == Encoding::Utf8 || encoding == Encoding::Utf8WithBom) {
        if (bytes.starts_with("\xEF\xBB\xBF"))
            bytes.erase(0, 3);
        return viewOf(bytes).isValidUtf8() ? bytes : QString::fromUtf8(viewOf(bytes)).toStdString();
    }
    if (encoding != Encoding::Windows1252)
        return QString(QStringDecoder(utf16(encoding))(viewOf(bytes))).toStdString();
    QString text = QString::fromLatin1(viewOf(bytes));
    for (QChar& c : text) {
        if (c.unicode() >= firstExtra && c.unicode() < firstExtra + windowsExtras.size())
            c = windowsExtras[c.unicode() - firstExtra];
    }
    return text.toStdString();
}

std::optional<std::string> encode(std::string_view text, Encoding encoding)
{
    if (encoding == Encoding::Utf8 || encoding == Encoding::Utf8WithBom)
        return (encoding == Encoding::Utf8 ? "" : "\xEF\xBB\xBF") + std::string(text);
    const QString wide = QString::fromUtf8(viewOf(text));
    if (encoding != Encoding::Windows1252)
        return QByteArray(QStringEncoder(utf16(encoding), QStringConverter::Flag::WriteBom)(wide)).toStdString();
    std::string bytes;
    for (const QChar c : wide) {
        const std::size_t extra = windowsExtras.find(c.unicode());
        if (extra == std::u16string_view::npos && c.unicode() > 0xFF)
            return std::nullopt;
        bytes += static_cast<char>(extra == std::u16string_view::npos ? c.unicode() : firstExtra + extra);
    }
    return bytes;
}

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
