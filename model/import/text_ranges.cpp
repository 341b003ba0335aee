#include "model/import/text_ranges.h"

#include "model/base/parallel.h"
#include "model/base/text.h"
#include "model/import/header_row.h"

#include <algorithm>

namespace joinlens {

namespace {

constexpr std::size_t rangesAtOnce = 16;

}  // namespace

RangeSplitter::RangeSplitter(const ImportOptions& options, std::string path, std::size_t rangeBytes, Take take,
                             const Progress& progress)
    : m_delimiters{.separator = options.separator.value_or(','), .quoting = options.quoting, .lineEnd = '\r'},
      m_headerLine(options.headerLine), m_path(std::move(path)), m_rangeBytes(rangeBytes), m_take(std::move(take)),
      m_progress(progress), m_bytesAwaited(rangeBytes * rangesAtOnce)
{
}

void RangeSplitter::add(std::string_view piece)
{
    if (piece.find('\n') != notFound)
        m_delimiters.lineEnd = '\n';
    m_text.erase(0, std::exchange(m_at, 0));
    if (m_text.size() + piece.size() > m_text.capacity() && !m_text.empty())
        m_text.reserve(m_bytesAwaited + 2 * piece.size());
    m_text += piece;
    while (waitingText().size() >= m_bytesAwaited) {
        // Only a quoted cell reaches beyond the end of its line.
        const std::string_view lines = waitingText().substr(0, waitingText().rfind('\n') + 1);
        const bool advanced = m_hasHead ? splitRanges(lines) : splitHead(lines);
        m_bytesAwaited = advanced ? m_rangeBytes * rangesAtOnce : waitingText().size() * 2;
    }
}

std::vector<std::string> RangeSplitter::finish()
{
    m_hasAllText = true;
    m_text.resize(m_at + withoutEndMark(waitingText()).size());
    if (!m_hasHead)
        splitHead(waitingText());
    while (!waitingText().empty())
        splitRanges(waitingText());
    return m_oddQuotes.notices(m_path);
}

// Text that is still to come may close a quote, so its row waits.
SplitRows RangeSplitter::wholeRows(RowsToSplit rows, SplitRows split) const
{
    if (!split.openQuoteLine)
        return split;
    if (m_hasAllText)
        throw quoteIsNeverClosed(m_path, m_linesSplit + *split.openQuoteLine);
    rows.startingBefore = split.end;
    return splitRows(rows, m_delimiters, m_progress);
}

bool RangeSplitter::splitHead(std::string_view text)
{
    for (std::size_t bytes = m_rangeBytes;; bytes *= 2) {
        const RowsToSplit rows{.text = text, .startingBefore = bytes, .startsFile = true};
        SplitRows head = wholeRows(rows, splitRows(rows, m_delimiters, m_progress));
        const bool isAll = m_hasAllText && head.end == text.size();
        if (isAll || isEnoughForHeader(head.cells, m_headerLine)) {
            m_hasHead = true;
            accept(std::move(head));
            handOver();
            return true;
        }
        if (!m_hasAllText && head.end < bytes)
            return false;
    }
}

// Each range is split on the guess that its first line starts a row. Where the range before it ends elsewhere, as
// within quotes, it is split again from there.
bool RangeSplitter::splitRanges(std::string_view text)
{
    std::vector<std::size_t> borders{0};
    while (borders.size() <= rangesAtOnce && borders.back() < text.size()) {
        const std::size_t lineEnd = text.find(m_delimiters.lineEnd, borders.back() + m_rangeBytes - 1);
        borders.push_back(lineEnd == notFound ? text.size() : lineEnd + 1);
    }
    const auto rowsFrom = [&](std::size_t begin, std::size_t range) {
        return RowsToSplit{.text = text.substr(begin),
                           .startingBefore = borders[range + 1] - begin,
                           .widthOfRowBefore = m_widthOfLastRow};
    };
    std::vector<SplitRows> ranges(borders.size() - 1);
    const std::size_t guessedWidth = m_widthOfLastRow;
    forEachPart(ranges.size(), m_progress, [&](std::size_t range) {
        ranges[range] = splitRows(rowsFrom(borders[range], range), m_delimiters, m_progress);
    });

    std::size_t at = 0;
    for (std::size_t range = 0; range < ranges.size() && at >= borders[range]; ++range) {
        if (at >= borders[range + 1])
            continue;
        const RowsToSplit rows = rowsFrom(at, range);
        if (at != borders[range] || (ranges[range].dependsOnRowBefore && m_widthOfLastRow != guessedWidth))
            ranges[range] = splitRows(rows, m_delimiters, m_progress);
        SplitRows whole = wholeRows(rows, std::move(ranges[range]));
        at += whole.end;
        accept(std::move(whole));
    }
    handOver();
    return at > 0;
}

void RangeSplitter::accept(SplitRows rows)
{
    m_oddQuotes.add(rows.oddQuotes, m_linesSplit);
    rows.cells.shiftLines(m_linesSplit);
    m_linesSplit += rows.lineEnds;
    m_at += rows.end;
    m_bytesSplit += rows.end;
    if (rows.cells.rows() > 0)
        m_widthOfLastRow = rows.cells.width(rows.cells.rows() - 1);
    m_grids.push_back(std::move(rows.cells));
}

void RangeSplitter::handOver()
{
    m_take(m_grids, m_bytesSplit);
    m_grids.clear();
}

}  // namespace joinlens
