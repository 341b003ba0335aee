#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

namespace joinlens {

/// Half-open, in UTF-8 bytes, as Scintilla counts.
struct SourceRange {
    int begin = 0;
    int end = 0;

    int size() const { return end - begin; }
    bool empty() const { return end <= begin; }
    bool touches(int offset) const { return begin <= offset && offset <= end; }
    bool encloses(SourceRange other) const { return begin <= other.begin && other.end <= end; }
    bool operator==(const SourceRange&) const = default;
};

inline SourceRange spanning(SourceRange a, SourceRange b)
{
    return {std::min(a.begin, b.begin), std::max(a.end, b.end)};
}

std::string_view textIn(std::string_view script, SourceRange range);

/// Lines and columns count from 1; a column is a character, not a byte.
struct Place {
    int line = 1;
    int column = 1;
};

class LineIndex {
public:
    explicit LineIndex(std::string_view script);
    Place placeOf(int offset) const;

private:
    int charactersBefore(int offset) const;

    std::string_view m_script;
    std::vector<int> m_lineStarts;
    std::vector<int> m_checkpoints;  // Character counts at fixed intervals: a script can be one very long line.
};

struct TextEdit {
    SourceRange range;
    std::string text;
};

/// Into text order. Insertions at one place keep their order.
void sortEdits(std::vector<TextEdit>& edits);
/// The edits must not overlap.
std::string applyEdits(std::string_view script, std::vector<TextEdit> edits);

/// Without its line break.
SourceRange lineAt(std::string_view script, int offset);

}  // namespace joinlens
