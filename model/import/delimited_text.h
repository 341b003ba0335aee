#pragma once

#include "model/import/cell_grid.h"
#include "model/import/import_options.h"

namespace joinlens {

/// `detectSeparator` looks no further into a text.
constexpr std::size_t bytesThatShowSeparator = std::size_t{1} << 18U;

/// Comma, semicolon, tab or `|`: that of a `sep=` line, or else the one that splits the first lines most evenly.
char detectSeparator(std::string_view text, std::optional<Quoting> quoting);

/// What was odd about the quotes of some rows.
struct OddQuotes {
    Sighting textAfter;
    Sighting spaceAfter;
    Sighting keptAsText;
    Sighting aroundRows;

    void add(const OddQuotes& later, std::size_t linesBefore);
    std::vector<std::string> notices(const std::string& path) const;
};

struct Delimiters {
    char separator = ',';
    std::optional<Quoting> quoting = {};
    char lineEnd = '\n';  // By which lines are counted: CR only if the file has no LF.
};

/// Which rows of a text to split. It starts with one.
struct RowsToSplit {
    std::string_view text;
    std::size_t startingBefore = SIZE_MAX;
    bool startsFile = false;
    std::size_t widthOfRowBefore = 0;
};

struct SplitRows {
    CellGrid cells = {};  // They point into the text, whose first line is line 1.
    OddQuotes oddQuotes = {};
    std::size_t end = 0;  // Of the last whole row.
    std::size_t lineEnds = 0;
    /// The row after `end` has a quote on this line that the text does not close.
    std::optional<std::size_t> openQuoteLine = {};
    bool dependsOnRowBefore = false;
};

SplitRows splitRows(const RowsToSplit& rows, const Delimiters& delimiters, const Progress& progress);
/// Without the Ctrl-Z with which DOS ends a file.
std::string_view withoutEndMark(std::string_view text);
FileError quoteIsNeverClosed(const std::string& path, std::size_t line);

/// All of a text in UTF-8, which must outlive its cells. `path` is for messages. Throws `FileError` for a quote that is
/// never closed.
Sheet splitDelimited(std::string_view text, char separator, std::optional<Quoting> quoting, const std::string& path,
                     const Progress& progress);

}  // namespace joinlens
