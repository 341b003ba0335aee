#include "model/present/changed_rows.h"

#include "model/run/local_grid.h"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

namespace joinlens {

namespace {

std::string identityOf(const GridRow& row)
{
    std::string text;
    for (const Cell& cell : row.cells)
        text += sqlLiteral(cell.value.view()) + ',';
    return text;
}

/// The changes come first, where they can be seen.
class ChangeGrid final : public LocalGrid {
public:
    ChangeGrid(SharedGrid before, SharedGrid after, const Progress& progress)
        : m_before(std::move(before)), m_after(std::move(after))
    {
        m_columns = m_after->columns();
        m_columns.push_back({.name = "change", .type = TypeKind::Text, .remark = true});

        std::unordered_multimap<std::string, Count> unpaired;
        forEachRow(*m_before, {0, m_before->size()}, progress,
                   [&](const GridRow& row) { unpaired.emplace(identityOf(row), row.position); });
        std::vector<Count> gained;
        std::vector<Count> same;
        forEachRow(*m_after, {0, m_after->size()}, progress, [&](const GridRow& row) {
            if (unpaired.extract(identityOf(row)))
                same.push_back(row.position);
            else
                gained.push_back(row.position);
        });

        for (const auto& entry : unpaired)
            m_positions.push_back(entry.second);
        std::ranges::sort(m_positions);
        m_lost = m_positions.size();
        m_gained = gained.size();
        append(m_positions, gained);
        append(m_positions, same);
    }

    Count size() const override { return m_positions.size(); }
    std::string caption() const
    {
        return fmt::format("{} · {} gained, {} lost", counted(m_after->size(), "row"), m_gained, m_lost);
    }

private:
    bool isLost(Count row) const { return row < m_lost; }
    bool isGained(Count row) const { return !isLost(row) && row < m_lost + m_gained; }

    Cell cell(Count row, std::size_t column) const override
    {
        if (column < m_after->columns().size())
            return (isLost(row) ? m_before : m_after)->page({m_positions[row], 1}, Progress()).at(0).cells[column];
        if (isLost(row))
            return {Value::ofText("− lost")};
        return {Value::ofText(isGained(row) ? "+ gained" : "")};
    }

    RowTone tone(Count row) const override
    {
        if (isLost(row))
            return RowTone::RightOnly;
        return isGained(row) ? RowTone::Matched : RowTone::Plain;
    }

    SharedGrid m_before;
    SharedGrid m_after;
    std::vector<Count> m_positions;  // Of each row, in the grid that it comes from.
    Count m_lost = 0;
    Count m_gained = 0;
};

}  // namespace

ChangedRows changedRows(const SharedGrid& before, const SharedGrid& after, const Progress& progress)
{
    if (before->columns().size() != after->columns().size())
        return {};
    const auto grid = std::make_shared<const ChangeGrid>(before, after, progress);
    return {listingOf(grid, progress), grid->caption()};
}

}  // namespace joinlens
