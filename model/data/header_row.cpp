#include "model/data/header_row.h"

#include "model/base/text.h"
#include "model/data/cell_values.h"

#include <QString>

#include <fmt/core.h>

#include <cmath>
#include <set>

#include <utility>

namespace joinlens {

namespace {

constexpr std::size_t sampleRows = 50;

struct RowShape {
    std::size_t filled = 0;
    std::size_t words = 0;  // Filled cells that are neither numbers nor dates.
    std::size_t extent = 0;
};

RowShape shapeOf(const CellGrid& grid, std::size_t row)
{
    RowShape shape;
    for (std::size_t column = 0; column < grid.width(row); ++column) {
        const std::string_view text = trimmed(grid.cell(row, column));
        if (text.empty())
            continue;
        ++shape.filled;
        shape.extent = column + 1;
        const bool value = allDigits(text) || readNumber(text, '.') || readNumber(text, ',')
                           || readDate(text, DateOrder::DayFirst) || readDate(text, DateOrder::MonthFirst);
        shape.words += value ? 0 : 1;
    }
    return shape;
}

// Titles and notes above a table fill fewer cells than its header, or stand apart from it.
std::size_t firstTableRow(const CellGrid& grid)
{
    std::vector<RowShape> shapes;
    std::vector<std::size_t> fills;
    for (std::size_t row = 0; row < std::min(grid.rows(), sampleRows); ++row)
        fills.push_back(shapes.emplace_back(shapeOf(grid, row)).filled);
    std::sort(fills.begin(), fills.end());
    const std::size_t usual = fills[fills.size() * 3 / 4];
    constexpr std::size_t longestPreamble = 12;
    for (std::size_t row = 0; row + 1 < shapes.size() && row < longestPreamble; ++row) {
        const RowShape& shape = shapes[row];
        const auto heads = [&](std::size_t later) {
            return shapes[later].words == shapes[later].filled
                   && shapes[later].filled >= std::max(usual, shape.filled + 1);
        };
        bool headerFollows = false;
        bool apart = false;
        for (std::size_t later = row + 1; later < shapes.size() && later <= longestPreamble && !headerFollows;
             ++later) {
            apart = grid.line(later) > grid.line(later - 1) + 1;
            headerFollows = heads(later);
            if (shapes[later].filled >= usual)
                break;
        }
        const bool narrow = grid.width(row) < usual && (shape.filled == 1 || headerFollows);
        const bool loneTitle = shape.filled == 1 && shape.extent <= 2 && usual > 2;
        const bool titleOfOneColumn = usual == 1 && row == 0 && shapes.size() > 2 && grid.line(1) > grid.line(0) + 1
                                      && grid.line(2) == grid.line(1) + 1 && shapes[1].words == 1
                                      && grid.cell(0, 0).find(' ') != std::string_view::npos;
        if (!narrow && !loneTitle && !titleOfOneColumn
            && !(headerFollows && (apart || shape.words < shape.filled || shape.extent == 1)))
            return row;
    }
    return shapes.size() > 1 && shapes.back().words == shapes.back().filled && shapes.size() <= longestPreamble
               ? shapes.size() - 1
               : 0;
}

bool sameCells(const CellGrid& grid, std::size_t a, std::size_t b)
{
    for (std::size_t column = 0; column < std::max(grid.width(a), grid.width(b)); ++column) {
        if (grid.cell(a, column) != grid.cell(b, column))
            return false;
    }
    return true;
}

// A quoted value has no room for the space, so not every cell need have it; but every name must.
bool spacesFollowSeparators(const CellGrid& grid, std::size_t first)
{
    std::size_t cells = 0;
    std::size_t spaced = 0;
    for (std::size_t row = first; row < std::min(grid.rows(), first + sampleRows); ++row) {
        for (std::size_t column = 1; column < grid.width(row); ++column) {
            cells += row == first || !grid.cell(row, column).empty() ? 1 : 0;
            spaced += grid.cell(row, column).starts_with(' ') ? 1 : 0;
        }
        if (row == first && spaced < cells)
            return false;
    }
    return spaced * 4 >= cells * 3;
}

std::optional<double> amountIn(std::string_view text, char decimalMark)
{
    const std::optional<Value> number = readNumber(trimmed(text), decimalMark);
    return number ? std::optional(number->view().number()) : std::nullopt;
}

// Units, or the lower half of a header: only words, one of them above a column of numbers.
bool continuesHeader(const CellGrid& grid, std::size_t row)
{
    constexpr std::size_t fewestRowsBelow = 3;
    if (row + fewestRowsBelow >= grid.rows() || shapeOf(grid, row).words != shapeOf(grid, row).filled)
        return false;
    for (std::size_t column = 0; column < grid.width(row); ++column) {
        bool numbers = !isMissingMarker(grid.cell(row, column))
                       && grid.cell(row, column).find_first_of("0123456789") == std::string_view::npos;
        for (std::size_t below = row + 1; numbers && below < std::min(grid.rows(), row + sampleRows); ++below)
            numbers = amountIn(grid.cell(below, column), '.') || amountIn(grid.cell(below, column), ',');
        // A row of data with one word out of place would fill about as many cells as the others.
        if (numbers
            && (shapeOf(grid, row).filled < shapeOf(grid, row + 1).filled
                || shapeOf(grid, row - 1).filled < shapeOf(grid, row).filled))
            return true;
    }
    return false;
}

// It says so, and one of its cells is the sum of those above. Read as data, it would double every SUM.
bool isTotalRow(const CellGrid& grid, const std::vector<std::size_t>& rows)
{
    const std::size_t last = rows.back();
    const RowShape shape = shapeOf(grid, last);
    bool labelled = false;
    for (std::size_t column = 0; column < grid.width(last); ++column) {
        const std::string label = asciiLower(trimmed(grid.cell(last, column)));
        labelled =
            labelled || label.starts_with("total") || label.starts_with("grand total") || label.starts_with("sum");
    }
    for (std::size_t column = 0; labelled && shape.words == 1 && rows.size() > 2 && column < grid.width(last);
         ++column) {
        for (const char mark : {'.', ','}) {
            const std::optional<double> total = amountIn(grid.cell(last, column), mark);
            double sum = 0;
            for (std::size_t i = 0; total && i + 1 < rows.size(); ++i)
                sum += amountIn(grid.cell(rows[i], column), mark).value_or(0);
            if (total && *total != 0 && std::abs(sum - *total) <= 0.0051 + std::abs(sum) * 1e-9)
                return true;
        }
    }
    return false;
}

void nameColumns(const CellGrid& grid, std::optional<std::size_t> header, std::size_t width, GridLayout& layout)
{
    std::set<std::string> taken;
    for (std::size_t column = 0; column < width; ++column) {
        const std::string_view written = header ? grid.cell(*header, column) : "";
        std::string base = QString::fromUtf8(written.data(), std::ssize(written))
                               .remove(QChar(0xFEFF))
                               .remove(QChar(0x200B))
                               .simplified()
                               .toStdString();
        if (base.empty() && std::ranges::all_of(layout.rows, [&](std::size_t row) {
                return trimmed(grid.cell(row, column)).empty();
            }))
            continue;
        if (base.empty())
            base = fmt::format("column{}", column + 1);
        std::string name = base;
        for (int number = 2; !taken.insert(asciiLower(name)).second; ++number)
            name = fmt::format("{}_{}", base, number);
        layout.columns.push_back(column);
        layout.names.push_back(name);
    }
}

}  // namespace

GridLayout layoutOf(const CellGrid& grid, std::optional<std::size_t> headerLine, const std::string& path)
{
    if (grid.rows() == 0)
        throw FileError(path, "there are no rows in it");
    std::size_t first = headerLine ? 0 : firstTableRow(grid);
    while (headerLine && first + 1 < grid.rows() && grid.line(first) < *headerLine)
        ++first;
    const bool twoRows = !headerLine && continuesHeader(grid, first + 1);
    const bool lowerRowNames = twoRows && shapeOf(grid, first + 1).filled > shapeOf(grid, first).filled;
    first += lowerRowNames ? 1 : 0;
    const bool hasHeader = headerLine ? *headerLine > 0 : shapeOf(grid, first).words > 0;
    const auto placeOf = [&](std::size_t row) { return fmt::format("{}:{}", path, grid.line(row)); };

    GridLayout layout;
    layout.headerLine = hasHeader ? grid.line(first) : 0;
    layout.spaceAfterSeparator = spacesFollowSeparators(grid, first);
    if (first > 0 && !headerLine)
        layout.notices.push_back(placeOf(first) + ": the table starts here; what stands above it is skipped.");
    if (!hasHeader && !headerLine)
        layout.notices.push_back(placeOf(first)
                                 + ": this is no header, so the columns are called column1, column2 and so on.");
    const std::size_t width = grid.width(first);
    bool shortRowNoticed = false;
    layout.rows.reserve(grid.rows());
    const bool skipsUnits = hasHeader && twoRows && !lowerRowNames;
    if (skipsUnits)
        layout.notices.push_back(placeOf(first + 1) + ": this row describes the columns, and is skipped.");
    for (std::size_t row = first + (hasHeader ? 1 : 0) + (skipsUnits ? 1 : 0); row < grid.rows(); ++row) {
        if (hasHeader && width > 1 && sameCells(grid, row, first)) {
            if (layout.notices.size() < 5)
                layout.notices.push_back(placeOf(row) + ": the header is repeated here, and skipped.");
            continue;
        }
        if (grid.width(row) > width && shapeOf(grid, row).extent > width)
            throw FileError(
                placeOf(row),
                fmt::format(
                    "this row has {} cells, but the header has {}. A value that holds the separator needs quotes",
                    grid.width(row), width));
        if (grid.width(row) < width && grid.width(row) < shapeOf(grid, first).extent
            && !std::exchange(shortRowNoticed, true))
            layout.notices.push_back(fmt::format("{}: this row has only {} of {} cells; the rest are NULL.",
                                                 placeOf(row), grid.width(row), width));
        layout.rows.push_back(row);
    }
    if (!layout.rows.empty() && isTotalRow(grid, layout.rows)) {
        layout.notices.push_back(placeOf(layout.rows.back())
                                 + ": this row is the total of those above, and is skipped.");
        layout.rows.pop_back();
    }
    nameColumns(grid, hasHeader ? std::optional(first) : std::nullopt, width, layout);
    return layout;
}

}  // namespace joinlens
