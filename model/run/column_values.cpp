#include "model/run/column_values.h"

#include <algorithm>

namespace joinlens {

std::vector<ColumnHashes> hashColumns(const Grid& grid, const Progress& progress, const std::vector<bool>& asNumbers)
{
    std::vector<ColumnHashes> columns(grid.columns().size());
    forEachRow(grid, {0, grid.size()}, progress, [&](const GridRow& row) {
        for (std::size_t i = 0; i < columns.size(); ++i) {
            const ValueView value = row.cells[i].value.view();
            const std::optional<Value> number =
                !asNumbers.empty() && asNumbers[i] && value.isText() ? parseNumber(value.bytes) : std::nullopt;
            columns[i].push_back(
                value.isNull() ? nullHash
                               : std::max<std::uint64_t>(mixHash(1, hashValue(number ? number->view() : value)), 1));
        }
    });
    return columns;
}

std::vector<ColumnProfile> profileOf(const Grid& grid, const Progress& progress)
{
    std::vector<ColumnProfile> profiles;
    for (ColumnHashes& hashes : hashColumns(grid, progress)) {
        progress.check();
        const Count nulls = std::erase(hashes, nullHash);
        std::ranges::sort(hashes);
        profiles.push_back({nulls, static_cast<Count>(std::unique(hashes.begin(), hashes.end()) - hashes.begin())});
    }
    return profiles;
}

}  // namespace joinlens
