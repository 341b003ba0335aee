#include "views/pictures/tables_picture.h"

#include "model/base/hidden_characters.h"
#include "model/base/text.h"

#include <cmath>
#include <numeric>

namespace joinlens {

namespace {

constexpr double margin = 12;
constexpr double gap = 22;
constexpr double padding = 9;
constexpr double rowHeight = 22;
constexpr double noteHeight = 15;

QStringList notesOn(const Table& table)
{
    QStringList notes;
    for (const std::vector<int>& key : table.keys()) {
        std::vector<std::string> names;
        for (const int column : key)
            names.push_back(table.columns[column].name);
        notes << qs((key == table.primaryKey ? "key: " : "unique: ") + joined(names, ", "));
    }
    std::vector<std::string> required;
    for (int i = 0; i < std::ssize(table.columns); ++i) {
        if (table.columns[i].notNull && !table.columns[i].pseudo && !contains(table.primaryKey, i))
            required.push_back(table.columns[i].name);
    }
    return required.empty() ? notes : notes << qs("never NULL: " + joined(required, ", "));
}

Picture tablePicture(const PrintedTable& table)
{
    std::vector<double> widths;
    for (qsizetype i = 0; i < table.columns.size(); ++i) {
        double width = textWidth(table.columns[i], TextStyle::Bold);
        for (const auto& row : table.rows)
            width = std::max(width, textWidth(row[i].value_or("NULL"), TextStyle::Mono));
        widths.push_back(width + 2 * padding);
    }
    const double width = std::accumulate(widths.begin(), widths.end(), 0.0);
    Picture picture;
    double right = std::max(width, picture.text({0, 10}, table.name, TextStyle::Bold, theme::accent).right());
    double y = rowHeight;
    picture.box({0, y, width, rowHeight * static_cast<double>(table.rows.size() + 1)}, 3, theme::paper,
                {theme::border});
    picture.box({1, y + 1, width - 2, rowHeight - 1}, 2, theme::chrome);
    const auto drawRow = [&](const auto& drawCell) {
        double x = padding;
        for (std::size_t i = 0; i < widths.size(); x += widths[i++])
            drawCell(QPointF(x, y + rowHeight / 2), i);
        y += rowHeight;
    };
    drawRow([&](QPointF at, std::size_t i) {
        picture.text(at, table.columns[static_cast<qsizetype>(i)], TextStyle::Bold, theme::muted);
    });
    for (const auto& row : table.rows) {
        picture.line({0, y}, {width, y}, {theme::rule});
        drawRow([&](QPointF at, std::size_t i) {
            const QRectF text =
                picture.text(at, row[i].value_or("NULL"), TextStyle::Mono, row[i] ? theme::ink : theme::muted);
            if (!row[i])
                picture.box({text.left() - 3, at.y() - 8, text.width() + 6, 16}, 4, {}, {theme::faint});
        });
    }
    y += 3;
    for (const QString& note : table.notes) {
        right = std::max(right, picture.text({0, y + noteHeight / 2}, note, TextStyle::Small, theme::muted).right());
        y += noteHeight;
    }
    picture.size = {right, y};
    return picture;
}

}  // namespace

PrintedTable printedTable(const QString& name, const Listing& rows, std::size_t mostRows)
{
    constexpr std::size_t longestCell = 60;
    PrintedTable table;
    table.name = name;
    const std::vector<GridColumn>& columns = rows.grid->columns();
    for (const GridColumn& column : columns)
        table.columns << qs(column.name);
    for (std::size_t i = 0; i < std::min(rows.firstPage->size(), mostRows); ++i) {
        auto& printed = table.rows.emplace_back();
        for (const Cell& cell : (*rows.firstPage)[i].cells) {
            const std::string text = displayText(cell.value.view(), columns[printed.size()].type);
            printed.push_back(cell.value.isNull() ? std::nullopt
                                                  : std::optional(qs(withHiddenShown(shortened(text, longestCell)))));
        }
    }
    if (rows.size() == 0)
        table.notes << "no rows";
    else if (rows.size() > table.rows.size())
        table.notes << qs("and " + counted(rows.size() - table.rows.size(), "more row"));
    return table;
}

std::vector<PrintedTable> givenTables(const Report& report, std::size_t mostRows)
{
    std::vector<PrintedTable> tables;
    for (const SourceReport& source : report.sources) {
        const Table& table = report.script->catalog[source.table];
        const bool isLastResult = !report.queries.empty() && report.queries.back().statement->load
                                  && report.queries.back().statement->load->table == source.table;
        if (!source.rows || isLastResult)
            continue;
        tables.push_back(printedTable(qs(table.name), source.rows, mostRows));
        if (source.origin == SourceOrigin::Generated)
            tables.back().notes << "generated rows";
        tables.back().notes << notesOn(table);
    }
    return tables;
}

Picture tablesPicture(const std::vector<PrintedTable>& tables, double widest)
{
    Picture picture;
    QPointF at(margin, margin);
    for (const PrintedTable& table : tables) {
        const Picture one = tablePicture(table);
        if (at.x() > margin && at.x() + one.size.width() + margin > widest)
            at = {margin, picture.size.height()};
        picture.add(one, at);
        picture.size = picture.size.expandedTo(one.size + QSizeF(at.x() + margin, at.y() + margin));
        at.rx() += one.size.width() + gap;
    }
    return picture;
}

Picture tablesPicture(const std::vector<PrintedTable>& tables, QSizeF room)
{
    const auto zoomOf = [room](const Picture& picture) {
        return std::min(room.width() / picture.size.width(), room.height() / picture.size.height());
    };
    Picture best = tablesPicture(tables, HUGE_VAL);
    const double inOneRow = best.size.width();
    for (const double share : {0.8, 0.6, 0.4, 0.25}) {
        if (Picture other = tablesPicture(tables, inOneRow * share); zoomOf(other) > zoomOf(best))
            best = std::move(other);
    }
    return best;
}

}  // namespace joinlens
