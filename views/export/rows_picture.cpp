#include "views/export/rows_picture.h"

#include "model/base/text.h"
#include "views/export/sheet.h"

#include <algorithm>
#include <numeric>
#include <vector>

namespace joinlens {

namespace {

constexpr double cellPadding = 9;

struct DrawnColumn {
    std::size_t place = 0;
    QStringList texts;  // Its name, and then its cells.
    TextStyle style{};
    double width = 0;
};

// Where not all fit, those that show a change go in first.
std::vector<DrawnColumn> columnsThatFit(const Listing& listing, std::size_t rows, const RowsStyle& style)
{
    constexpr double widestText = 210;
    const std::vector<GridColumn>& columns = listing.grid->columns();
    std::vector<std::size_t> order(columns.size());
    std::iota(order.begin(), order.end(), 0);
    std::stable_partition(order.begin(), order.end(), [&columns](std::size_t i) {
        return i < 2 || columns[i].name.ends_with(" before") || columns[i].name.ends_with(" after");
    });
    std::vector<DrawnColumn> drawn;
    double room = style.width;
    for (const std::size_t i : order) {
        DrawnColumn column{.place = i,
                           .texts = {elided(qs(columns[i].name).simplified(), TextStyle::SmallBold, widestText)},
                           .style = columns[i].remark ? TextStyle::Small : TextStyle::SmallMono};
        column.width = textWidth(column.texts[0], TextStyle::SmallBold);
        for (std::size_t row = 0; row < rows; ++row) {
            const Cell& cell = (*listing.firstPage)[row].cells[i];
            column.texts << (cell.absent ? ""
                                         : elided(cellText(cell, columns[i], style.values), column.style, widestText));
            column.width = std::max(column.width, textWidth(column.texts.back(), column.style));
        }
        column.width += 2 * cellPadding;
        room -= column.width;
        if (room < 0)
            break;
        drawn.push_back(std::move(column));
    }
    std::ranges::sort(drawn, {}, &DrawnColumn::place);
    return drawn;
}

}  // namespace

Picture rowsPicture(const QString& title, const Listing& listing, const RowsStyle& style)
{
    constexpr double height = 22;
    const std::size_t rows = std::min(listing.firstPage->size(), style.mostRows);
    const std::vector<DrawnColumn> columns = columnsThatFit(listing, rows, style);
    double width = 0;
    for (const DrawnColumn& column : columns)
        width += column.width;

    Picture picture;
    const QString size = style.countsRows ? qs(" · " + counted(listing.size(), "row")) : "";
    picture.text({0, 9}, elided(title + size, TextStyle::Bold, style.width), TextStyle::Bold, theme::ink);
    double y = height;
    for (std::size_t line = 0; line <= rows; ++line, y += height) {
        const RowTone tone = line == 0 ? RowTone::Plain : (*listing.firstPage)[line - 1].tone;
        if (line == 0) {
            picture.box({0, y, width, height}, 0, theme::chrome);
        } else if (tone != RowTone::Plain) {
            picture.box({0, y, width, height}, 0, theme::faded(theme::toneColor(tone), 0.1));
            picture.box({0, y + 1, 3, height - 2}, 0, theme::toneColor(tone));
        }
        picture.line({0, y + height}, {width, y + height}, {theme::rule});
        double x = cellPadding;
        for (const DrawnColumn& column : columns) {
            if (line > 0 && (*listing.firstPage)[line - 1].cells[column.place].changed)
                picture.box({x - cellPadding, y + 1, column.width, height - 2}, 0,
                            theme::faded(theme::toneColor(tone), 0.28));
            picture.text({x, y + height / 2}, column.texts[static_cast<qsizetype>(line)],
                         line == 0 ? TextStyle::SmallBold : column.style, line == 0 ? theme::muted : theme::ink);
            x += column.width;
        }
    }
    std::vector<std::string> leftOut;
    if (rows < listing.size())
        leftOut.push_back(listing.grid->isSample() ? "more rows" : counted(listing.size() - rows, "more row"));
    if (columns.size() < listing.grid->columns().size())
        leftOut.push_back(counted(listing.grid->columns().size() - columns.size(), "more column"));
    if (!leftOut.empty())
        y = picture.text({cellPadding, y + 12}, qs("and " + listed(leftOut)), TextStyle::Small, theme::muted).bottom();
    picture.size = {style.width, y};
    return picture;
}

}  // namespace joinlens
