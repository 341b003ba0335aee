#include "model/import/text_source.h"

#include "model/base/json.h"
#include "model/base/text.h"
#include "model/import/file_blocks.h"

#include <QFileInfo>

#include <algorithm>

namespace joinlens {

namespace {

class Utf8Check {
public:
    /// False once it is clear that the bytes are not UTF-8.
    bool add(std::string_view bytes)
    {
        const std::size_t first = std::ranges::find_if_not(bytes, isContinuationByte) - bytes.begin();
        m_lastCharacter += bytes.substr(0, first);
        if (first == bytes.size())
            return true;
        std::size_t last = bytes.size() - 1;
        while (isContinuationByte(bytes[last]))
            --last;
        const bool valid = endsWell() && isValid(bytes.substr(first, last - first));
        m_lastCharacter = bytes.substr(last);
        return valid;
    }
    bool endsWell() const { return isValid(m_lastCharacter); }

private:
    static bool isValid(std::string_view bytes)
    {
        return QByteArrayView(bytes.data(), std::ssize(bytes)).isValidUtf8();
    }

    std::string m_lastCharacter;  // It may go on in the next bytes.
};

}  // namespace

TextSource textInMemory(std::string_view text)
{
    const auto read = [text](const Progress& progress, const TextSource::Take& take) {
        constexpr std::size_t pieceBytes = std::size_t{1} << 18U;
        for (std::size_t at = 0; at < text.size(); at += pieceBytes) {
            progress.check();
            take(text.substr(at, pieceBytes));
        }
    };
    return {.read = read, .likelySize = text.size()};
}

TextSource textOfUtf8File(const std::string& path)
{
    const auto read = [path](const Progress& progress, const TextSource::Take& take) {
        constexpr std::string_view byteOrderMark = "\uFEFF";
        Utf8Check check;
        bool isFirst = true;
        forEachBlock(path, progress, [&](std::string_view bytes) {
            if (!check.add(bytes))
                throw NotUtf8(path);
            if (std::exchange(isFirst, false) && bytes.starts_with(byteOrderMark))
                bytes.remove_prefix(byteOrderMark.size());
            take(bytes);
            return true;
        });
        if (!check.endsWell())
            throw NotUtf8(path);
    };
    return {.read = read, .likelySize = static_cast<std::size_t>(QFileInfo(qs(path)).size())};
}

}  // namespace joinlens
