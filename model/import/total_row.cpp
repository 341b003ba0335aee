#include "model/import/total_row.h"

#include "model/base/ids.h"
#include "model/base/text.h"
#include "model/import/cell_values.h"
#include "model/import/header_row.h"

#include <array>
#include <cmath>

namespace joinlens {
namespace {

std::optional<double> amountIn(ValueView cell, char decimalMark)
{
    if (cell.kind == ValueKind::Integer)
        return cell.number();
    const std::optional<Value> number = readNumber(trimmed(cell.bytes), decimalMark);
    return number ? std::optional(number->view().number()) : std::nullopt;
}

bool isTotalLabel(std::string_view label)
{
    constexpr std::array<std::string_view, 8> labels = {"total", "totals", "grand total", "sum",
                                                        "summe", "gesamt", "totaal",      "totale"};
    return contains(labels, trimmed(label.substr(0, label.find(':'))));
}

}  // namespace

std::optional<TotalLabel> totalLabelIn(const CellGrid& grid, std::size_t row)
{
    std::size_t place = 0;
    while (place < grid.storedCells(row) && trimmed(grid.cell(row, place)).empty())
        ++place;
    const std::string label = asciiLower(trimmed(grid.cell(row, place)));
    if (!isTotalLabel(label) && !label.starts_with("total "))
        return std::nullopt;
    return TotalLabel{
        .place = place, .saysNothingElse = isTotalLabel(label), .isOnlyWordOfRow = shapeOf(grid, row).words == 1};
}

bool endsInItsSum(const Column& cells)
{
    const std::size_t last = cells.size() - 1;
    for (const char mark : {'.', ','}) {
        const std::optional<double> total = amountIn(cells[last], mark);
        double sum = 0;
        for (std::size_t row = 0; total && row < last; ++row)
            sum += amountIn(cells[row], mark).value_or(0);
        if (total && *total != 0 && std::abs(sum - *total) <= 0.0051 + std::abs(sum) * 1e-9)
            return true;
    }
    return false;
}

}  // namespace joinlens
