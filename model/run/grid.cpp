#include "model/run/grid.h"

#include <algorithm>

namespace joinlens {

Count pageRows(const Grid& grid)
{
    constexpr Count mostCells = 2000;
    return std::clamp<Count>(mostCells / std::max<std::size_t>(grid.columns().size(), 1), 30, 100);
}

void Grid::visit(Stretch rows, const Progress& progress, const std::function<void(const GridRow&)>& visitor) const
{
    constexpr Count rowsAtOnce = 1000;
    const Count end = rows.first + rows.count;
    for (Count first = rows.first; first < end; first += rowsAtOnce)
        std::ranges::for_each(page({first, std::min(rowsAtOnce, end - first)}, progress), visitor);
}

void forEachRow(const Grid& grid, Stretch rows, const Progress& progress,
                const std::function<void(const GridRow&)>& visit)
{
    grid.visit({rows.first, std::min(rows.count, grid.size() - std::min(rows.first, grid.size()))}, progress, visit);
}

std::vector<Row> valuesOf(const Grid& grid, const Progress& progress)
{
    std::vector<Row> rows;
    forEachRow(grid, {0, grid.size()}, progress, [&rows](const GridRow& row) {
        Row& values = rows.emplace_back();
        for (const Cell& cell : row.cells)
            values.push_back(cell.value);
    });
    return rows;
}

Listing listingOf(SharedGrid grid, const Progress& progress)
{
    if (!grid)
        return {};
    auto firstPage = std::make_shared<const Page>(grid->page({0, pageRows(*grid)}, progress));
    return {std::move(grid), std::move(firstPage)};
}

}  // namespace joinlens
