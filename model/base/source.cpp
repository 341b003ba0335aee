#include "model/base/source.h"

#include "model/base/text.h"

namespace joinlens {

namespace {
constexpr std::size_t checkpointBytes = 256;
}

std::string_view textIn(std::string_view script, SourceRange range)
{
    if (range.empty() || static_cast<std::size_t>(range.begin) >= script.size())
        return {};
    return script.substr(range.begin, range.size());
}

LineIndex::LineIndex(std::string_view script) : m_script(script), m_lineStarts{0}
{
    int characters = 0;
    for (std::size_t i = 0; i <= script.size(); ++i) {
        if (i % checkpointBytes == 0)
            m_checkpoints.push_back(characters);
        if (i == script.size())
            break;
        characters += isContinuationByte(script[i]) ? 0 : 1;
        const bool loneReturn = script[i] == '\r' && (i + 1 == script.size() || script[i + 1] != '\n');
        if (script[i] == '\n' || loneReturn)
            m_lineStarts.push_back(static_cast<int>(i) + 1);
    }
}

int LineIndex::charactersBefore(int offset) const
{
    const std::size_t rest = offset % checkpointBytes;
    return m_checkpoints[offset / checkpointBytes]
           + static_cast<int>(characterCount(m_script.substr(offset - rest, rest)));
}

Place LineIndex::placeOf(int offset) const
{
    offset = std::clamp(offset, 0, static_cast<int>(m_script.size()));
    const auto next = std::upper_bound(m_lineStarts.begin(), m_lineStarts.end(), offset);
    return {static_cast<int>(next - m_lineStarts.begin()),
            charactersBefore(offset) - charactersBefore(*(next - 1)) + 1};
}

void sortEdits(std::vector<TextEdit>& edits)
{
    std::stable_sort(edits.begin(), edits.end(), [](const TextEdit& a, const TextEdit& b) {
        return std::pair(a.range.begin, a.range.end) < std::pair(b.range.begin, b.range.end);
    });
}

std::string applyEdits(std::string_view script, std::vector<TextEdit> edits)
{
    sortEdits(edits);
    std::string result;
    int copied = 0;
    for (const TextEdit& edit : edits) {
        result += textIn(script, {copied, edit.range.begin});
        result += edit.text;
        copied = std::max(copied, edit.range.end);
    }
    result += script.substr(std::min<std::size_t>(copied, script.size()));
    return result;
}

SourceRange lineAt(std::string_view script, int offset)
{
    const std::size_t before = offset == 0 ? std::string_view::npos : script.rfind('\n', offset - 1);
    return {static_cast<int>(before + 1), static_cast<int>(std::min(script.find('\n', offset), script.size()))};
}

}  // namespace joinlens
