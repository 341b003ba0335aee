#include "model/import/cell_grid.h"

#include <algorithm>
#include <span>

namespace joinlens {
namespace {

bool isQuoted(CellKind kind)
{
    return kind == CellKind::Quoted;
}

}  // namespace

void CellGrid::endRow(std::size_t line)
{
    const std::size_t first = m_rowEnds.back();
    const std::span<const CellKind> kinds = std::span(m_kinds).subspan(first);

    const bool blank = m_bytes.find_first_not_of(" \t", m_cellEnds[first]) == std::string::npos;
    if (blank && std::ranges::none_of(kinds, isQuoted)) {
        m_emptyRows.push_back({rows(), line, kinds.size() > 1});
        m_bytes.resize(m_cellEnds[first]);
        m_cellEnds.resize(first + 1);
        m_kinds.resize(first);
        return;
    }
    m_rowEnds.push_back(m_kinds.size());
    m_lines.push_back(line);
}

bool CellGrid::everyCellIsQuoted() const
{
    return std::ranges::all_of(m_kinds, isQuoted);
}

}  // namespace joinlens
