#include "model/base/text.h"
#include "model/present/row_matching.h"

#include <fmt/core.h>

namespace joinlens {

TitledGrid changedRows(const SharedGrid& before, const SharedGrid& after, const Progress& progress)
{
    const std::size_t width = after->columns().size();
    if (before->columns().size() != width)
        return {};
    const auto identity = [&progress, width](const Grid& grid, std::size_t row) {
        progress.tick(row * 8);
        std::string text;
        for (std::size_t column = 0; column < width; ++column)
            text += sqlLiteral(grid.cell(row, column).value.view()) + ',';
        return text;
    };
    std::unordered_multimap<std::string, std::size_t> unpaired;
    for (std::size_t row = 0; row < before->size(); ++row)
        unpaired.emplace(identity(*before, row), row);
    std::vector<std::size_t> gained;
    std::vector<std::size_t> same;
    for (std::size_t row = 0; row < after->size(); ++row)
        (unpaired.extract(identity(*after, row)) ? same : gained).push_back(row);

    // The changes come first, where they can be seen.
    const auto rows = std::make_shared<std::vector<std::size_t>>();
    for (const auto& entry : unpaired)
        rows->push_back(entry.second);
    std::ranges::sort(*rows);
    const std::size_t lost = rows->size();
    const std::size_t changed = lost + gained.size();
    append(*rows, gained);
    append(*rows, same);
    std::vector<GridColumn> columns = after->columns();
    columns.push_back({"change", TypeKind::Text, true});
    const auto cell = [=](std::size_t row, std::size_t column) {
        if (column == width)
            return Cell{Value::ofText(row < lost ? "− lost" : (row < changed ? "+ gained" : ""))};
        return (row < lost ? before : after)->cell((*rows)[row], column);
    };
    return {fmt::format("{} · {} gained, {} lost", counted(after->size(), "row"), gained.size(), lost),
            computedGrid(std::move(columns), rows->size(), nullptr, cell, [lost, changed](std::size_t row) {
                return row < lost ? RowTone::RightOnly : (row < changed ? RowTone::Matched : RowTone::Plain);
            })};
}

}  // namespace joinlens
