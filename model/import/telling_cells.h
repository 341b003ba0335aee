#pragma once

#include "model/import/written_column.h"

#include <bitset>

namespace joinlens {

/// The few cells of a column that lead to the same guess and the same notices as all of them.
///
/// A guess asks only whether any cell has some property, and which has it first. So of cells that are alike in all
/// those properties, the first stands for the rest: one integer, one decimal or ISO date of each shape, and one of
/// each other text. Below a cell that leaves only text, nothing is asked. Only cells that would become one value
/// are asked about in pairs, and `standForAll` rules those out.
class TellingCells {
public:
    /// All of these are kept, for guesses that look at a sample.
    static constexpr std::size_t firstRows = 40;

    /// For the rows that follow these, which another thread may go through. It leaves out what is known here.
    TellingCells forLaterRows() const;
    void add(const ValueView& cell)
    {
        const std::size_t row = m_rowsSeen++;
        const bool isKnown = cell.isNull() || m_onlyText || (cell.kind == ValueKind::Integer && m_shapes[integerShape]);
        if (!m_tooVaried && (!isKnown || row < m_sampleRows))
            consider(cell, row);
    }
    void addAll(const TellingCells& later);

    /// Further rows would make no difference.
    bool isSettled() const { return m_tooVaried || (m_onlyText && m_rowsSeen >= firstRows); }
    bool standForAll() const;
    const Column& cells() const { return m_cells; }
    const std::vector<std::size_t>& rows() const { return m_rows; }

private:
    static constexpr std::size_t shapeCount = 4096;
    static constexpr std::size_t integerShape = 0;

    static std::optional<std::size_t> shapeOf(const ValueView& cell);
    bool isFirstOfItsKind(const ValueView& cell);
    [[gnu::noinline]] void consider(const ValueView& cell, std::size_t row);
    void keep(const ValueView& cell, std::size_t row, bool tells);

    Column m_cells;
    std::vector<std::size_t> m_rows;
    std::size_t m_rowsSeen = 0;
    std::size_t m_sampleRows = firstRows;
    std::bitset<shapeCount> m_shapes;
    std::vector<std::string> m_otherTexts;
    EvidenceGatherer m_evidence;
    bool m_onlyText = false;
    bool m_tooVaried = false;
};

}  // namespace joinlens
