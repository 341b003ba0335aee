#pragma once

#include "model/columns/columns.h"
#include "model/import/grid_layout.h"

namespace joinlens {

/// Which of two rival spellings a column's cells fit: a decimal point or comma, or the day or the month first.
struct Spellings {
    bool first = true;
    bool second = true;
    std::optional<std::size_t> doubtfulRow;  // Both fit it, with different values.

    bool any() const { return first || second; }
    bool showsWhich() const { return first != second; }
    bool inDoubt() const { return first && second && doubtfulRow; }
};

/// What the cells of a column could be.
struct ColumnEvidence {
    Spellings number;
    Spellings date;
    bool surelyAmounts = false;  // Its decimal mark cannot be part of a list or a code.
    SqlType type;                // For numbers, as they are with a decimal point.
    SqlType typeWithComma;
    std::optional<std::size_t> firstTextRow;
};

/// A column as its file has it. An empty cell is NULL, and `plainText` gives the text of any other.
struct WrittenColumn {
    std::string name;
    std::shared_ptr<const Column> cells;
    bool fromSheet = false;  // Its numbers were number cells, and have no spelling.
    ColumnEvidence evidence = {};
};

WrittenColumn writtenColumn(const CellGrid& grid, const GridLayout& layout, std::size_t index,
                            const Progress& progress);

/// For a column whose type is given: the spellings of those cells that are numbers or dates at all.
ColumnEvidence evidenceAmongOddCells(const WrittenColumn& column, const Progress& progress);

/// A row that shows why these numbers or dates are more likely codes, such as versions, addresses or sort codes.
std::optional<std::size_t> rowThatLooksLikeCode(const WrittenColumn& column, std::optional<char> separator);

}  // namespace joinlens
