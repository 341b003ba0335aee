// The cells of a large file that lie beyond the head on which its types were guessed.

#pragma once

#include "model/import/spelling.h"

namespace joinlens {

/// How the head has one column written.
struct CellRule {
    SqlType type;
    Spelling spelling;
    bool isGuessed = false;          // Then a cell must plainly be of the type: 016 is no number.
    bool spellingIsSettled = false;  // If not, the other decimal mark or order of day and month may be meant.

    /// Nothing if the cell does not fit.
    std::optional<Value> valueOf(std::string_view cell) const;
    bool isAmbiguous(std::string_view cell) const;
};

/// The first line from `firstLine` on whose row has that cell at that place. Throws `FileError`.
std::optional<std::size_t> lineOfCell(const std::string& path, const ImportOptions& options, std::size_t firstLine,
                                      std::size_t place, std::string_view cell, const Progress& progress);

}  // namespace joinlens
