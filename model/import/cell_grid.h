#pragma once

#include <cstdint>
#include <new>
#include <string>
#include <string_view>
#include <vector>

namespace joinlens {

enum class CellKind : std::uint8_t {
    // In delimited text
    Bare,
    Quoted,
    // In a workbook. Each is spelled as SQL would spell it.
    Text,
    Number,
    PaddedNumber,  // Its format gives it leading zeros.
    Boolean,
    Date,
    Timestamp,
    Time,
    Duration,
};

/// How often something was seen in a file, and where first.
struct Sighting {
    std::size_t line = 0;
    std::size_t count = 0;

    void note(std::size_t atLine) { add({.line = atLine, .count = 1}); }
    void add(const Sighting& later)
    {
        line = count == 0 ? later.line : line;
        count += later.count;
    }
};

/// The cells of a file, or of some of its rows, as text, before anything is made of them.
class CellGrid {
public:
    /// A row with nothing in it. These are kept apart, and have no row number.
    struct EmptyRow {
        std::size_t before = 0;  // The row that follows it.
        std::size_t line = 0;
        bool hasSeparators = false;
    };

    CellGrid() = default;
    /// Its cells may be parts of this text, which must outlive it.
    explicit CellGrid(std::string_view text) : m_text(text) {}

    void reserve(std::size_t rows, std::size_t cells);
    void addPartOfText(std::size_t begin, std::size_t end, CellKind kind)
    {
        if (end > UINT32_MAX)
            throw std::bad_alloc();
        Cell& cell = m_cells.emplace_back();
        cell.begin = static_cast<std::uint32_t>(begin);
        cell.length = static_cast<std::uint32_t>(end - begin);
        cell.kind = kind;
    }
    /// Keeps a copy of the text.
    void addCell(std::string_view text, CellKind kind);
    /// `line` is where the row starts in its file.
    void endRow(std::size_t line);
    /// For rows that were read without knowing how many lines come before them.
    void shiftLines(std::size_t linesBefore);
    /// For a sheet: it stores no empty cells, so all rows are as wide as these, its columns that are in use.
    void setSheetColumns(std::vector<std::size_t> numbers) { m_sheetColumns = std::move(numbers); }

    bool isSheet() const { return !m_sheetColumns.empty(); }
    std::size_t rows() const { return m_lines.size(); }
    std::size_t width(std::size_t row) const { return isSheet() ? m_sheetColumns.size() : storedCells(row); }
    std::size_t mostStoredCells() const { return m_mostStoredCells; }
    std::size_t line(std::size_t row) const { return m_linesBefore + m_lines[row]; }
    /// As the file counts it, from 1.
    std::size_t columnNumber(std::size_t column) const { return (isSheet() ? m_sheetColumns[column] : column) + 1; }
    const std::vector<EmptyRow>& emptyRows() const { return m_emptyRows; }
    bool everyCellIsQuoted() const;

    /// Beyond the end of a row or of the grid, cells are empty and bare.
    std::string_view cell(std::size_t row, std::size_t column) const
    {
        return column < storedCells(row) ? textOf(m_cells[m_rowEnds[row] + column]) : std::string_view();
    }
    CellKind kind(std::size_t row, std::size_t column) const
    {
        return column < storedCells(row) ? m_cells[m_rowEnds[row] + column].kind : CellKind::Bare;
    }
    std::size_t storedCells(std::size_t row) const { return row < rows() ? m_rowEnds[row + 1] - m_rowEnds[row] : 0; }

private:
    struct Cell {
        std::uint32_t begin = 0;
        std::uint32_t length = 0;
        CellKind kind = CellKind::Bare;
        bool isCopy = false;
    };

    std::string_view textOf(const Cell& cell) const
    {
        return {(cell.isCopy ? m_copies.data() : m_text.data()) + cell.begin, cell.length};
    }

    std::string_view m_text;
    std::string m_copies;
    std::vector<Cell> m_cells;
    std::size_t m_mostStoredCells = 0;
    std::size_t m_linesBefore = 0;
    std::vector<std::size_t> m_rowEnds{0};
    std::vector<std::size_t> m_lines;
    std::vector<EmptyRow> m_emptyRows;
    std::vector<std::size_t> m_sheetColumns;
};

/// A delimited file, or one sheet of a workbook.
struct Sheet {
    std::string name;
    CellGrid cells;
    std::vector<std::string> notices;
};

}  // namespace joinlens
