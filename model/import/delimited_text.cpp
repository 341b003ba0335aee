#include "model/import/delimited_text.h"

#include "model/base/text.h"
#include "model/import/byte_words.h"
#include "model/import/cell_values.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>

namespace joinlens {

namespace {

std::optional<char> declaredSeparator(std::string_view text)
{
    text.remove_prefix(text.starts_with('"') ? 1 : 0);
    const bool declared =
        text.size() > 5 && equalsIgnoringCase(text.substr(0, 4), "sep=") && (isSpace(text[5]) || text[5] == '"');
    return declared ? std::optional(text[4]) : std::nullopt;
}

/// Finds separators and line ends, by marking those of 64 bytes at a time.
class CellEnds {
public:
    CellEnds(std::string_view text, char separator) : m_text(text), m_separator(separator) { markFrom(0); }

    /// The end of the text, if there is none.
    std::size_t firstFrom(std::size_t from)
    {
        while (true) {
            if (from - m_first >= blockBytes)
                markFrom(from);
            if (const std::uint64_t marks = m_marks >> (from - m_first); marks != 0)
                return from + std::countr_zero(marks);
            from = m_first + blockBytes;
        }
    }

private:
    static constexpr std::size_t blockBytes = 64;

    void markFrom(std::size_t first)
    {
        const char* bytes = m_text.data() + first;
        std::array<char, blockBytes> last;
        if (m_text.size() - first < blockBytes) {
            last.fill('\n');
            std::ranges::copy(m_text.substr(first), last.begin());
            bytes = last.data();
        }
        std::uint64_t marks = 0;
        for (std::size_t at = 0; at < blockBytes; at += 8)
            marks |= byte_words::bytesAmong(byte_words::wordAt(bytes + at), m_separator, '\n', '\r') << at;
        m_first = first;
        m_marks = marks;
    }

    std::string_view m_text;
    char m_separator;
    std::size_t m_first = 0;
    std::uint64_t m_marks = 0;
};

/// Reads RFC 4180, and keeps a quote that breaks its rules from reaching beyond its own line.
/// CSV libraries do neither that, nor say which cells were quoted.
class Splitter {
public:
    Splitter(const RowsToSplit& rows, const Delimiters& delimiters)
        : m_wanted(rows), m_text(rows.text), m_separator(delimiters.separator), m_quoting(delimiters.quoting),
          m_lineEnd(delimiters.lineEnd), m_cellEnds(rows.text, delimiters.separator), m_found{CellGrid(rows.text)}
    {
    }

    SplitRows split(const Progress& progress) &&
    {
        if (m_wanted.startsFile && declaredSeparator(m_text)) {
            m_at = std::min(m_text.find(m_lineEnd), m_text.size());
            passLineEnd();
        }
        const std::size_t limit = std::min(m_wanted.startingBefore, m_text.size());
        constexpr std::size_t rowsOfSample = 32;
        for (std::size_t row = 0; m_at < limit; ++row) {
            progress.tick(row);
            if (row == rowsOfSample)
                reserveUpTo(limit);
            m_found.end = m_at;
            if (!readRow()) {
                m_found.openQuoteLine = m_line;
                return std::move(m_found);
            }
        }
        m_found.end = m_at;
        m_found.lineEnds = m_line - 1;
        return std::move(m_found);
    }

private:
    void reserveUpTo(std::size_t limit)
    {
        CellGrid& grid = m_found.cells;
        const std::size_t rows = grid.rows() * limit / m_at * 5 / 4;
        grid.reserve(rows, std::min(rows * grid.mostStoredCells(), limit));
    }

    /// False if it has a quote that is never closed.
    bool readRow()
    {
        const std::size_t firstLine = m_line;
        const std::string_view text = m_text;
        std::size_t at = m_at;
        for (std::size_t cells = 0;; ++cells, ++at) {
            if (at == text.size() || text[at] != '"' || m_quoting == Quoting::Never) {
                const std::size_t end = endOfCell(at);
                m_found.cells.addPartOfText(at, end, CellKind::Bare);
                at = end;
            } else {
                m_at = at;
                m_cellsBefore = cells;
                if (!readCellWithQuote())
                    return false;
                at = m_at;
            }
            if (at == text.size() || text[at] != m_separator)
                break;
        }
        m_at = at;
        m_found.cells.endRow(firstLine);
        passLineEnd();
        return true;
    }

    std::size_t endOfCell(std::size_t from) { return m_cellEnds.firstFrom(from); }

    // Some programs on Windows write CR CR LF.
    void passLineEnd()
    {
        const std::string_view rest = m_text.substr(m_at);
        const std::size_t length = rest.starts_with("\r\r\n") ? 3 : (rest.starts_with("\r\n") ? 2 : 1);
        m_at = std::min(m_at + length, m_text.size());
        m_line += m_text[m_at - 1] == m_lineEnd ? 1 : 0;
    }

    std::size_t closingQuote() const
    {
        std::size_t at = m_text.find('"', m_at + 1);
        while (at != notFound && at + 1 < m_text.size() && m_text[at + 1] == '"')
            at = m_text.find('"', at + 2);
        return at;
    }

    // Spaces are kept, since they explain missed joins.
    void addBare(std::size_t end)
    {
        m_found.cells.addPartOfText(m_at, end, CellKind::Bare);
        m_at = end;
    }

    void addQuoted(std::size_t closing, std::size_t end)
    {
        const std::string_view content = m_text.substr(m_at + 1, closing - m_at - 1);
        if (content.find('"') == notFound) {
            m_found.cells.addPartOfText(m_at + 1, closing, CellKind::Quoted);
        } else {
            m_unquoted.clear();
            for (std::size_t i = 0; i < content.size(); ++i) {
                m_unquoted += content[i];
                i += content.substr(i).starts_with("\"\"") ? 1 : 0;
            }
            m_found.cells.addCell(m_unquoted, CellKind::Quoted);
        }
        m_at = end;
    }

    std::size_t widthOfLastRow()
    {
        const CellGrid& grid = m_found.cells;
        if (grid.rows() > 0)
            return grid.width(grid.rows() - 1);
        m_found.dependsOnRowBefore = true;
        return m_wanted.widthOfRowBefore;
    }

    enum class Likeness { Text, PerhapsRows, Rows };

    /// Whether the lines from this cell to its closing quote would be rows like the last one, if the quotes were text.
    Likeness likenessToRows(std::size_t closing)
    {
        const std::size_t width = widthOfLastRow();
        std::size_t lines = 0;
        bool numbered = true;
        for (std::size_t begin = m_at; begin <= closing; ++lines) {
            const std::size_t end = std::min(m_text.find(m_lineEnd, begin), m_text.size());
            const std::string_view line = m_text.substr(begin, end - begin);
            const std::size_t cells = std::ranges::count(line, m_separator) + 1 + (lines == 0 ? m_cellsBefore : 0);
            if (cells != width || width < 2)
                return Likeness::Text;
            numbered = numbered && (lines == 0 || allDigits(line.substr(0, line.find(m_separator))));
            begin = end + 1;
        }
        // One line of an address can look like a row. It takes two signs to overrule the quotes.
        const bool closedByInch = isDigit(m_text[closing - 1]);
        const std::array signs = {numbered, lines > 2, closedByInch, m_separator == '\t'};
        return std::ranges::count(signs, true) >= 2 ? Likeness::Rows : Likeness::PerhapsRows;
    }

    /// False if its quote is never closed.
    bool readCellWithQuote()
    {
        const std::size_t closing = closingQuote();
        if (closing == notFound)
            return false;
        const std::size_t end = endOfCell(closing + 1);
        const bool goesOn = end > closing + 1 && !trimmed(m_text.substr(closing + 1, end - closing - 1)).empty();
        const std::string_view enclosed = m_text.substr(m_at, closing - m_at);
        const bool enclosesLines = enclosed.find(m_lineEnd) != notFound;
        OddQuotes& odd = m_found.oddQuotes;
        if (!m_quoting && enclosesLines) {
            const Likeness likeness = goesOn ? Likeness::Rows : likenessToRows(closing);
            if (likeness == Likeness::Rows) {
                odd.keptAsText.note(m_line);
                addBare(endOfCell(m_at));
                return true;
            }
            if (likeness == Likeness::PerhapsRows)
                odd.aroundRows.note(m_line);
        }
        if (end > closing + 1)
            (goesOn ? odd.textAfter : odd.spaceAfter).note(m_line);
        if (!goesOn)
            addQuoted(closing, end);
        else if (m_text[end - 1] == '"')  // Its inner quotes are not doubled.
            addQuoted(end - 1, end);
        else
            addBare(end);
        if (enclosesLines)
            m_line += std::ranges::count(enclosed, m_lineEnd);
        return true;
    }

    RowsToSplit m_wanted;
    std::string_view m_text;
    char m_separator;
    std::optional<Quoting> m_quoting;
    char m_lineEnd;
    CellEnds m_cellEnds;
    std::size_t m_at = 0;
    std::size_t m_line = 1;
    std::size_t m_cellsBefore = 0;  // In this row.
    std::string m_unquoted;
    SplitRows m_found;
};

SplitRows splitWhole(std::string_view text, char separator, std::optional<Quoting> quoting, const Progress& progress)
{
    const char lineEnd = text.find('\n') == notFound ? '\r' : '\n';
    return splitRows({.text = withoutEndMark(text), .startsFile = true},
                     {.separator = separator, .quoting = quoting, .lineEnd = lineEnd}, progress);
}

// The share of rows that have the most common width, if that is more than one cell.
double evenness(const CellGrid& grid)
{
    std::map<std::size_t, std::size_t> rowsByWidth;
    for (std::size_t row = 0; row < grid.rows(); ++row)
        ++rowsByWidth[grid.width(row)];
    const std::size_t unsplit = rowsByWidth[1];
    rowsByWidth.erase(1);
    if (rowsByWidth.empty() || unsplit > std::max<std::size_t>(grid.rows() / 2, 3))
        return 0;
    const auto commonest = std::ranges::max_element(
        rowsByWidth, {}, [](const auto& entry) { return std::pair(entry.second, entry.first); });
    return static_cast<double>(commonest->second) / static_cast<double>(grid.rows());
}

CellGrid sampleOf(std::string_view text, char separator, std::optional<Quoting> quoting)
{
    return splitWhole(text, separator, quoting, Progress()).cells;
}

// One column of numbers such as 1,5 under a heading.
bool isDecimalCommaColumn(const CellGrid& lines)
{
    for (std::size_t row = 1; row < lines.rows(); ++row) {
        if (!readNumber(lines.cell(row, 0), ','))
            return false;
    }
    return lines.rows() > 1 && lines.cell(0, 0).find(',') == std::string_view::npos;
}

}  // namespace

char detectSeparator(std::string_view text, std::optional<Quoting> quoting)
{
    if (const std::optional<char> declared = declaredSeparator(text))
        return *declared;
    constexpr std::size_t sampleBytes = bytesThatShowSeparator / 4;
    if (text.size() > sampleBytes)
        text = text.substr(0, std::min(text.find('\n', sampleBytes), bytesThatShowSeparator));
    char best = ',';
    double bestScore = 0;
    // Values often hold commas, so any other separator wins a tie.
    for (const char separator : {'\t', ';', '|', ','}) {
        const double score = evenness(sampleOf(text, separator, quoting));
        if (score > bestScore) {
            best = separator;
            bestScore = score;
        }
    }
    return best == ',' && isDecimalCommaColumn(sampleOf(text, ';', quoting)) ? ';' : best;
}

void OddQuotes::add(const OddQuotes& later, std::size_t linesBefore)
{
    for (const auto kind :
         {&OddQuotes::textAfter, &OddQuotes::spaceAfter, &OddQuotes::keptAsText, &OddQuotes::aroundRows})
        (this->*kind).add({.line = linesBefore + (later.*kind).line, .count = (later.*kind).count});
}

std::vector<std::string> OddQuotes::notices(const std::string& path) const
{
    std::vector<std::string> all;
    const auto notice = [&](const Sighting& seen, std::string_view what, std::string_view undo) {
        if (seen.count > 0)
            all.push_back(fmt::format(
                "{}:{}: {}{}. To {}.", path, seen.line, what,
                seen.count > 1 ? fmt::format(" (as in {} more)", withThousands(seen.count - 1)) : "", undo));
    };
    constexpr std::string_view asText = "keep every quote as text, choose so in the preview, or use --quotes never";
    notice(textAfter, "this cell goes on after its closing quote, and ends at the next separator", asText);
    notice(spaceAfter, "the spaces after the closing quote of this cell are left out", asText);
    notice(keptAsText, "the quote that opens this cell is kept as text, since it would swallow the rows below",
           "let quotes enclose lines, choose so in the preview, or use --quotes always");
    notice(aroundRows, "the quotes of this cell enclose lines that could be rows", asText);
    return all;
}

// In a unit as large as this folder, the compiler stops inlining long before it gets here.
[[gnu::flatten]] SplitRows splitRows(const RowsToSplit& rows, const Delimiters& delimiters, const Progress& progress)
{
    return Splitter(rows, delimiters).split(progress);
}

std::string_view withoutEndMark(std::string_view text)
{
    return text.substr(0, text.find_last_not_of('\x1A') + 1);
}

FileError quoteIsNeverClosed(const std::string& path, std::size_t line)
{
    return {fmt::format("{}:{}", path, line),
            "a quote opens on this line and is never closed. To keep every quote as text, choose so in the "
            "preview, or use --quotes never"};
}

Sheet splitDelimited(std::string_view text, char separator, std::optional<Quoting> quoting, const std::string& path,
                     const Progress& progress)
{
    SplitRows rows = splitWhole(text, separator, quoting, progress);
    if (rows.openQuoteLine)
        throw quoteIsNeverClosed(path, *rows.openQuoteLine);
    return {.name = "", .cells = std::move(rows.cells), .notices = rows.oddQuotes.notices(path)};
}

}  // namespace joinlens
