#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace joinlens {

/// The cells of a file as text, before anything is made of them. Rows of only empty cells are left out.
class CellGrid {
public:
    void addCell(std::string_view text)
    {
        m_bytes += text;
        m_cellEnds.push_back(m_bytes.size());
    }
    /// `line` is where the row starts in its file.
    void endRow(std::size_t line)
    {
        const std::size_t first = m_rowEnds.back();
        if (m_bytes.find_first_not_of(" \t\x1A", m_cellEnds[first]) == std::string::npos) {
            m_bytes.resize(m_cellEnds[first]);
            m_cellEnds.resize(first + 1);
            return;
        }
        m_rowEnds.push_back(m_cellEnds.size() - 1);
        m_lines.push_back(line);
    }

    std::size_t rows() const { return m_lines.size(); }
    std::size_t width(std::size_t row) const { return m_rowEnds[row + 1] - m_rowEnds[row]; }
    std::size_t line(std::size_t row) const { return m_lines[row]; }
    /// Empty beyond the end of the row.
    std::string_view cell(std::size_t row, std::size_t column) const
    {
        if (column >= width(row))
            return {};
        const std::size_t index = m_rowEnds[row] + column;
        return {m_bytes.data() + m_cellEnds[index], m_cellEnds[index + 1] - m_cellEnds[index]};
    }

private:
    std::string m_bytes;
    std::vector<std::size_t> m_cellEnds{0};
    std::vector<std::size_t> m_rowEnds{0};
    std::vector<std::size_t> m_lines;
};

}  // namespace joinlens
