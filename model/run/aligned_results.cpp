#include "model/run/aligned_results.h"

#include "model/run/local_grid.h"

#include <limits>
#include <memory>

namespace joinlens {

namespace {

constexpr Count blankLine = std::numeric_limits<Count>::max();

class AlignedGrid final : public LocalGrid {
public:
    AlignedGrid(SharedGrid result, std::vector<Count> rows) : m_result(std::move(result)), m_rows(std::move(rows))
    {
        m_columns = m_result->columns();
    }

    Count size() const override { return m_rows.size(); }

private:
    GridRow rowOn(Count line) const { return std::move(m_result->page({m_rows[line], 1}, Progress()).at(0)); }

    Cell cell(Count line, std::size_t column) const override
    {
        return m_rows[line] == blankLine ? Cell{.value = {}, .absent = true} : rowOn(line).cells[column];
    }

    RowTone tone(Count line) const override { return m_rows[line] == blankLine ? RowTone::Plain : rowOn(line).tone; }

    SharedGrid m_result;
    std::vector<Count> m_rows;
};

}  // namespace

std::array<SharedGrid, 2> alignedResults(const std::array<SharedGrid, 2>& results, const std::vector<RowPair>& pairs)
{
    std::vector<Count> partners(results[0]->size(), blankLine);
    std::vector<bool> secondIsPaired(results[1]->size());
    for (const auto& [first, second] : pairs) {
        partners[first] = second;
        secondIsPaired[second] = true;
    }

    std::array<std::vector<Count>, 2> lines;
    // A gained row stays beneath the row that it follows in its own result.
    const auto addGainedRows = [&](Count from) {
        for (Count row = from; row < secondIsPaired.size() && !secondIsPaired[row]; ++row) {
            lines[0].push_back(blankLine);
            lines[1].push_back(row);
        }
    };
    addGainedRows(0);
    for (Count row = 0; row < partners.size(); ++row) {
        lines[0].push_back(row);
        lines[1].push_back(partners[row]);
        if (partners[row] != blankLine)
            addGainedRows(partners[row] + 1);
    }
    return {std::make_shared<const AlignedGrid>(results[0], std::move(lines[0])),
            std::make_shared<const AlignedGrid>(results[1], std::move(lines[1]))};
}

}  // namespace joinlens
