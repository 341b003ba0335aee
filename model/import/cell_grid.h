#pragma once

#include <cstdint>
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

/// The cells of a file as text, before anything is made of them.
class CellGrid {
public:
    /// A row with nothing in it. These are kept apart, and have no row number.
    struct EmptyRow {
        std::size_t before = 0;  // The row that follows it.
        std::size_t line = 0;
        bool hasSeparators = false;
    };

    void reserve(std::size_t bytes) { m_bytes.reserve(bytes); }
    void addCell(std::string_view text, CellKind kind)
    {
        m_bytes += text;
        m_cellEnds.push_back(m_bytes.size());
        m_kinds.push_back(kind);
    }
    /// `line` is where the row starts in its file.
    void endRow(std::size_t line);
    /// For a sheet: it stores no empty cells, so all rows are as wide as these, its columns that are in use.
    void setSheetColumns(std::vector<std::size_t> numbers) { m_sheetColumns = std::move(numbers); }

    bool isSheet() const { return !m_sheetColumns.empty(); }
    std::size_t rows() const { return m_lines.size(); }
    std::size_t width(std::size_t row) const { return isSheet() ? m_sheetColumns.size() : storedCells(row); }
    std::size_t line(std::size_t row) const { return m_lines[row]; }
    /// As the file counts it, from 1.
    std::size_t columnNumber(std::size_t column) const { return (isSheet() ? m_sheetColumns[column] : column) + 1; }
    const std::vector<EmptyRow>& emptyRows() const { return m_emptyRows; }
    bool everyCellIsQuoted() const;

    /// Beyond the end of a row or of the grid, cells are empty and bare.
    std::string_view cell(std::size_t row, std::size_t column) const
    {
        if (column >= storedCells(row))
            return {};
        const std::size_t index = m_rowEnds[row] + column;
        return {m_bytes.data() + m_cellEnds[index], m_cellEnds[index + 1] - m_cellEnds[index]};
    }
    CellKind kind(std::size_t row, std::size_t column) const
    {
        return column < storedCells(row) ? m_kinds[m_rowEnds[row] + column] : CellKind::Bare;
    }
    std::size_t storedCells(std::size_t row) const { return row < rows() ? m_rowEnds[row + 1] - m_rowEnds[row] : 0; }

private:
    std::string m_bytes;
    std::vector<std::size_t> m_cellEnds{0};
    std::vector<CellKind> m_kinds;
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
