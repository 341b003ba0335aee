#include "model/import/cell_grid.h"

#include <algorithm>
#include <span>

namespace joinlens {

void CellGrid::reserve(std::size_t rows, std::size_t cells)
{
    m_cells.reserve(cells);
    m_rowEnds.reserve(rows + 1);
    m_lines.reserve(rows);
}

void CellGrid::addCell(std::string_view text, CellKind kind)
{
    addPartOfText(m_copies.size(), m_copies.size() + text.size(), kind);
    m_cells.back().isCopy = true;
    m_copies += text;
}

void CellGrid::endRow(std::size_t line)
{
    const std::size_t first = m_rowEnds.back();
    const std::size_t count = m_cells.size() - first;
    for (const Cell& cell : std::span(m_cells).subspan(first)) {
        const std::string_view text = textOf(cell);
        const bool startsFilled = !text.empty() && text[0] != ' ' && text[0] != '\t';
        if (startsFilled || cell.kind == CellKind::Quoted || text.find_first_not_of(" \t") != std::string_view::npos) {
            m_rowEnds.push_back(m_cells.size());
            m_lines.push_back(line);
            m_mostStoredCells = std::max(m_mostStoredCells, count);
            return;
        }
    }
    m_emptyRows.push_back({.before = rows(), .line = line, .hasSeparators = count > 1});
    m_cells.resize(first);
}

void CellGrid::shiftLines(std::size_t linesBefore)
{
    m_linesBefore += linesBefore;
    for (EmptyRow& row : m_emptyRows)
        row.line += linesBefore;
}

bool CellGrid::everyCellIsQuoted() const
{
    return std::ranges::all_of(m_cells, [](const Cell& cell) { return cell.kind == CellKind::Quoted; });
}

}  // namespace joinlens
