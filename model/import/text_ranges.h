#pragma once

#include "model/import/delimited_text.h"

#include <functional>

namespace joinlens {

/// Splits delimited text as it arrives, several ranges of it at a time on all cores, and holds no more than those.
/// The rows are those that `splitDelimited` would give. Throws `FileError`.
class RangeSplitter {
public:
    /// The grids follow one another, and last only for the call. The first call gets one, with all that `headerOf`
    /// looks at.
    using Take = std::function<void(const std::vector<CellGrid>& grids, std::size_t bytesSoFar)>;

    /// The options have a separator.
    RangeSplitter(const ImportOptions& options, std::string path, std::size_t rangeBytes, Take take,
                  const Progress& progress);

    void add(std::string_view piece);
    /// Gives the notices on quotes.
    std::vector<std::string> finish();

private:
    std::string_view waitingText() const { return std::string_view(m_text).substr(m_at); }
    SplitRows wholeRows(RowsToSplit rows, SplitRows split) const;
    bool splitHead(std::string_view text);
    bool splitRanges(std::string_view text);
    void accept(SplitRows rows);
    void handOver();

    Delimiters m_delimiters;
    std::optional<std::size_t> m_headerLine;
    std::string m_path;
    std::size_t m_rangeBytes;
    Take m_take;
    const Progress& m_progress;

    std::string m_text;
    std::size_t m_at = 0;  // In that text, where the next row starts.
    std::size_t m_bytesAwaited;
    bool m_hasAllText = false;
    bool m_hasHead = false;

    std::vector<CellGrid> m_grids;
    std::size_t m_bytesSplit = 0;
    std::size_t m_linesSplit = 0;
    std::size_t m_widthOfLastRow = 0;
    OddQuotes m_oddQuotes;
};

}  // namespace joinlens
