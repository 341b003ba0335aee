#include "model/import/grid_layout.h"

#include "model/base/ids.h"
#include "model/base/text.h"
#include "model/import/cell_values.h"
#include "model/import/header_row.h"

#include <QString>

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

namespace joinlens {
namespace {

constexpr std::string_view toKeepAll =
    "To undo this, choose Keep every row and space in the preview, or use --keep-all.";
constexpr std::string_view toChooseHeader =
    "If that is wrong, choose the header in the preview, or with --header-line.";

bool sameCells(const CellGrid& grid, std::size_t a, std::size_t b)
{
    for (std::size_t column = 0; column < std::max(grid.storedCells(a), grid.storedCells(b)); ++column) {
        if (grid.cell(a, column) != grid.cell(b, column))
            return false;
    }
    return true;
}

// A quoted value has no room for the space, so not every cell need have it; but every name must.
bool spacesFollowSeparators(const CellGrid& grid, std::size_t first)
{
    constexpr std::size_t sampleRows = 50;
    std::size_t cells = 0;
    std::size_t spaced = 0;
    for (std::size_t row = first; row < std::min(grid.rows(), first + sampleRows); ++row) {
        for (std::size_t column = 1; column < grid.storedCells(row); ++column) {
            cells += row == first || !grid.cell(row, column).empty() ? 1 : 0;
            spaced += grid.kind(row, column) == CellKind::Bare && grid.cell(row, column).starts_with(' ') ? 1 : 0;
        }
        if (row == first && spaced < cells)
            return false;
    }
    return spaced > 0 && spaced * 4 >= cells * 3;
}

std::optional<double> amountIn(std::string_view text, char decimalMark)
{
    const std::optional<Value> number = readNumber(trimmed(text), decimalMark);
    return number ? std::optional(number->view().number()) : std::nullopt;
}

bool isTotalLabel(std::string_view label)
{
    constexpr std::array<std::string_view, 8> labels = {"total", "totals", "grand total", "sum",
                                                        "summe", "gesamt", "totaal",      "totale"};
    return contains(labels, trimmed(label.substr(0, label.find(':'))));
}

class LayoutFinder {
public:
    LayoutFinder(const CellGrid& grid, const ImportOptions& options, const std::string& path)
        : m_grid(grid), m_options(options), m_path(path), m_header(headerOf(grid, options.headerLine)),
          m_width(grid.width(m_header.firstRow))
    {
    }

    GridLayout find() &&
    {
        const std::size_t firstLine = m_grid.line(m_header.firstRow);
        m_layout.headerLine = m_header.namesColumns ? firstLine : 0;
        if (m_header.firstRow > 0 && !m_options.headerLine)
            notice({firstLine}, "the table starts here, and what stands above it is skipped", toChooseHeader);
        if (!m_header.namesColumns && !m_options.headerLine)
            notice({firstLine}, "this is no header, so the columns are called column1, column2 and so on",
                   toChooseHeader);
        if (m_header.inDoubt)
            notice({firstLine}, "this row is taken for the header, though it could be data", toChooseHeader);
        m_layout.spaceAfterSeparator = !m_options.keepAll && spacesFollowSeparators(m_grid, m_header.firstRow);
        if (m_layout.spaceAfterSeparator)
            notice({firstLine}, "from here on, the space after each separator is left out", toKeepAll);
        chooseRows();
        if (!m_options.keepAll && !m_layout.rows.empty())
            skipTotal();
        nameColumns();
        return std::move(m_layout);
    }

private:
    void notice(const std::vector<std::size_t>& lines, std::string_view what, std::string_view undo)
    {
        if (lines.empty())
            return;
        const std::string more =
            lines.size() > 1 ? fmt::format(" (like {} below)", counted(lines.size() - 1, "other")) : "";
        m_layout.notices.push_back(
            fmt::format("{}:{}: {}{}.{}{}", m_path, lines.front(), what, more, undo.empty() ? "" : " ", undo));
    }

    void keep(std::size_t row, std::size_t line)
    {
        m_layout.rows.push_back(row);
        m_layout.lines.push_back(line);
    }

    // In a table of one column, an empty line is how PostgreSQL and DuckDB write NULL.
    void passEmptyRow(const CellGrid::EmptyRow& empty)
    {
        const bool isNull = m_width == 1;
        if (m_grid.isSheet() || (!isNull && !empty.hasSeparators))
            return;
        if (isNull || m_options.keepAll)
            keep(m_grid.rows(), empty.line);
        if (!m_options.keepAll)
            (isNull ? m_nullLines : m_emptyLines).push_back(empty.line);
    }

    void requireRoomFor(std::size_t row) const
    {
        if (m_grid.width(row) > m_width && shapeOf(m_grid, row).extent > m_width)
            throw FileError(
                fmt::format("{}:{}", m_path, m_grid.line(row)),
                fmt::format(
                    "this row has {} cells, but the header has {}. A value that holds the separator needs quotes",
                    m_grid.width(row), m_width));
    }

    void chooseRows()
    {
        std::size_t row = m_header.firstRow + (m_header.namesColumns ? 1 : 0);
        if (m_header.unitsFollow && !m_options.keepAll)
            notice({m_grid.line(row++)}, "this row gives the columns' units, and is skipped", toKeepAll);
        const bool skips = !m_options.keepAll && m_width > 1;
        const bool quotesEmptyCells = m_grid.everyCellIsQuoted();
        const std::size_t namedWidth = shapeOf(m_grid, m_header.firstRow).extent;
        auto empty = std::ranges::upper_bound(m_grid.emptyRows(), m_header.firstRow, {}, &CellGrid::EmptyRow::before);
        std::vector<std::size_t> repeatedHeaders;
        std::vector<std::size_t> shortRows;
        m_layout.rows.reserve(m_grid.rows());
        m_layout.lines.reserve(m_grid.rows());
        for (; row < m_grid.rows(); ++row) {
            for (; empty != m_grid.emptyRows().end() && empty->before <= row; ++empty)
                passEmptyRow(*empty);
            requireRoomFor(row);
            if (skips && m_header.namesColumns && sameCells(m_grid, row, m_header.firstRow)) {
                repeatedHeaders.push_back(m_grid.line(row));
            } else if (skips && quotesEmptyCells && m_grid.cell(row, 0).empty() && shapeOf(m_grid, row).filled == 0) {
                m_emptyLines.push_back(m_grid.line(row));
            } else {
                keep(row, m_grid.line(row));
                if (m_grid.width(row) < namedWidth)
                    shortRows.push_back(m_grid.line(row));
            }
        }
        std::for_each(empty, m_grid.emptyRows().end(), [this](const CellGrid::EmptyRow& last) { passEmptyRow(last); });
        notice(repeatedHeaders, "this row repeats the header, and is skipped", toKeepAll);
        notice(m_emptyLines, "this row has only empty cells, and is skipped", toKeepAll);
        notice(m_nullLines, "this empty line is a row with NULL, since the table has one column",
               "If it is not meant, delete the line.");
        notice(shortRows, "this row has fewer cells than the header, and the rest are NULL", "");
    }

    bool sumsTheRowsAbove(std::size_t column) const
    {
        const std::vector<std::size_t>& rows = m_layout.rows;
        for (const char mark : {'.', ','}) {
            const std::optional<double> total = amountIn(m_grid.cell(rows.back(), column), mark);
            double sum = 0;
            for (std::size_t i = 0; total && i + 1 < rows.size(); ++i)
                sum += amountIn(m_grid.cell(rows[i], column), mark).value_or(0);
            if (total && *total != 0 && std::abs(sum - *total) <= 0.0051 + std::abs(sum) * 1e-9)
                return true;
        }
        return false;
    }

    // Read as data, a total would double every SUM. It must say what it is, and add up.
    void skipTotal()
    {
        const std::size_t last = m_layout.rows.back();
        std::size_t column = 0;
        while (column < m_grid.storedCells(last) && trimmed(m_grid.cell(last, column)).empty())
            ++column;
        const std::string label = asciiLower(trimmed(m_grid.cell(last, column)));
        const bool labelled = isTotalLabel(label);
        if ((!labelled && !label.starts_with("total ")) || m_layout.rows.size() < 3)
            return;
        bool addsUp = false;
        while (!addsUp && ++column < m_grid.storedCells(last))
            addsUp = sumsTheRowsAbove(column);
        if (labelled && addsUp && shapeOf(m_grid, last).words == 1) {
            notice({m_grid.line(last)}, "this row is the total of those above, and is skipped", toKeepAll);
            m_layout.rows.pop_back();
            m_layout.lines.pop_back();
        } else if (labelled || addsUp) {
            notice({m_grid.line(last)}, "this row could be a total, but is kept",
                   "If it is one, filter it out in WHERE.");
        }
    }

    void nameColumns()
    {
        std::vector<bool> filled(m_width);
        for (const std::size_t row : m_layout.rows) {
            for (std::size_t column = 0; column < std::min(m_width, m_grid.storedCells(row)); ++column)
                filled[column] = filled[column] || !trimmed(m_grid.cell(row, column)).empty();
        }
        std::set<std::string> taken;
        for (std::size_t column = 0; column < m_width; ++column) {
            const std::string_view written = m_header.namesColumns ? m_grid.cell(m_header.firstRow, column) : "";
            std::string base = QString::fromUtf8(written.data(), std::ssize(written))
                                   .remove(QChar(0xFEFF))
                                   .remove(QChar(0x200B))
                                   .simplified()
                                   .toStdString();
            if (base.empty() && !filled[column])
                continue;
            if (base.empty())
                base = fmt::format("column{}", m_grid.columnNumber(column));
            std::string name = base;
            for (int number = 2; !taken.insert(asciiLower(name)).second; ++number)
                name = fmt::format("{}_{}", base, number);
            m_layout.columns.push_back(column);
            m_layout.names.push_back(name);
        }
    }

    const CellGrid& m_grid;
    const ImportOptions& m_options;
    const std::string& m_path;
    Header m_header;
    std::size_t m_width;
    GridLayout m_layout;
    std::vector<std::size_t> m_emptyLines;
    std::vector<std::size_t> m_nullLines;
};

}  // namespace

GridLayout layoutOf(const CellGrid& grid, const ImportOptions& options, const std::string& path)
{
    if (grid.rows() == 0)
        throw FileError(path, "there are no rows in it");
    GridLayout layout = LayoutFinder(grid, options, path).find();
    if (layout.columns.empty())
        throw FileError(path, "there are no columns in it");
    return layout;
}

}  // namespace joinlens
