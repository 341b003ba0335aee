#include "views/export/sheet.h"

#include "model/base/text.h"
#include "model/present/key_table.h"
#include "model/query/walk.h"
#include "views/export/legend.h"
#include "views/pictures/diagrams.h"
#include "views/pictures/model_match_picture.h"
#include "views/pictures/timeline_picture.h"
#include "views/widgets/panels/findings_panel.h"

namespace joinlens {

namespace {

constexpr double margin = 16;
constexpr double lineHeight = 18;

Picture gridPicture(const QString& title, const Grid& grid, bool hideValues)
{
    constexpr std::size_t mostRows = 10;
    constexpr double rowHeight = 22;
    const std::size_t rows = std::min(grid.size(), mostRows);
    const auto styleOf = [&grid](std::size_t column) {
        return grid.columns()[column].remark ? TextStyle::Small : TextStyle::SmallMono;
    };
    std::vector<double> edges{0};
    for (std::size_t column = 0; column < grid.columns().size(); ++column) {
        double width = textWidth(qs(grid.columns()[column].name), TextStyle::SmallBold);
        for (std::size_t row = 0; row < rows; ++row)
            width = std::max(width, textWidth(cellText(grid, row, column, hideValues), styleOf(column)));
        edges.push_back(edges.back() + width + 20);
    }
    Picture picture;
    const double titleWidth = picture.text({0, 9}, title, TextStyle::Bold, theme::ink).width();
    picture.box({0, 22, edges.back(), rowHeight}, 0, theme::chrome);
    for (std::size_t column = 0; column < grid.columns().size(); ++column)
        picture.text({edges[column] + 10, 22 + rowHeight / 2}, qs(grid.columns()[column].name), TextStyle::SmallBold,
                     theme::muted);
    double y = 22 + rowHeight;
    for (std::size_t row = 0; row < rows; ++row, y += rowHeight) {
        const QColor color = theme::toneColor(grid.tone(row));
        picture.box({0, y, edges.back(), rowHeight - 1}, 0, theme::faded(color, 0.08));
        picture.box({0, y, 3, rowHeight - 1}, 0, color);
        for (std::size_t column = 0; column < grid.columns().size(); ++column) {
            const bool padded = grid.cell(row, column).padded;
            const QRectF text =
                picture.text({edges[column] + 10, y + rowHeight / 2}, cellText(grid, row, column, hideValues),
                             styleOf(column), padded ? theme::muted : theme::ink);
            if (padded)
                picture.box(text.adjusted(-3, -1, 3, 1), 3, {}, {theme::faint, 1, true});
        }
    }
    if (rows < grid.size())
        y = picture
                .text({10, y + 11}, qs("and " + counted(grid.size() - rows, "more row")), TextStyle::Small,
                      theme::muted)
                .bottom();
    picture.size = {std::max(edges.back(), titleWidth), y};
    return picture;
}

/// Stacks the parts from the top down.
class SheetPainter {
public:
    SheetPainter(const QueryReport& query, const ExportOptions& options) : m_query(query), m_options(options) {}

    Picture paint(const Picture& diagram) &&
    {
        m_width = std::max(diagram.size.width() - 2 * margin, 520.0);
        if (!m_options.title.empty()) {
            m_y = margin;
            paragraph(qs(m_options.title), 0, TextStyle::Title, theme::ink);
        }
        m_sheet.add(diagram, {(m_width + 2 * margin - diagram.size.width()) / 2, m_y});
        m_y += diagram.size.height();
        if (m_options.legend)
            add(legendOf(m_options.picture, m_width));
        if (m_options.callouts && m_options.picture == PictureKind::Tree)
            addCallouts();
        if (m_options.sql)
            addSql();
        for (const JoinId id : m_options.keyTables ? joinsInTextOrder(m_query.query()) : std::vector<JoinId>()) {
            if (const SharedGrid keys = keyTable(m_query, id))
                add(gridPicture(qs("Key table of " + stepName(m_query.query(), id)), *keys, m_options.hideValues));
        }
        if (m_options.footer) {
            m_sheet.line({margin, m_y}, {margin + m_width, m_y}, {theme::rule});
            m_y += 6;
            paragraph(footerText(m_query, m_options.hideValues), 0, TextStyle::Small, theme::muted);
            m_y += 8;
        }
        m_sheet.size = {std::ceil(m_width + 2 * margin), std::ceil(m_y)};
        m_sheet.hotspots.clear();
        m_sheet.dark = m_options.dark;
        return std::move(m_sheet);
    }

private:
    void paragraph(const QString& text, double indent, TextStyle style, QColor color)
    {
        const double height = style == TextStyle::Title ? 26 : lineHeight;
        for (const QString& line : wrapped(text, style, std::min(m_width, 860.0) - indent, 1000))
            m_sheet.text({margin + indent, std::exchange(m_y, m_y + height) + height / 2}, line, style, color);
    }

    void add(const Picture& part)
    {
        m_sheet.add(part, {margin, m_y});
        m_width = std::max(m_width, part.size.width());
        m_y += part.size.height() + margin;
    }

    void addCallouts()
    {
        for (const Callout& callout : calloutsOf(m_query, m_options.hideValues)) {
            m_sheet.marker({margin + 9, m_y + 9}, QString::number(callout.number));
            paragraph(callout.title, 26, TextStyle::Bold, theme::ink);
            paragraph(callout.message, 26, TextStyle::Body, theme::ink);
            m_y += 12;
        }
    }

    void addSql()
    {
        constexpr qsizetype mostLines = 400;
        QStringList lines;
        for (const QString& line :
             qs(textIn(*m_query.script->text, m_query.statement->range)).remove('\r').replace('\t', "  ").split('\n')) {
            if (lines.size() <= mostLines)
                lines << (line.isEmpty() ? QStringList{""} : wrapped(line, TextStyle::Mono, m_width - 24, mostLines));
        }
        if (lines.size() > mostLines)
            lines = lines.mid(0, mostLines) << "…";
        Picture block;
        block.size = {m_width, lineHeight * static_cast<double>(lines.size()) + 18};
        block.box({{}, block.size}, 8, theme::chrome, {theme::rule});
        for (qsizetype i = 0; i < lines.size(); ++i)
            block.text({12, 18 + lineHeight * static_cast<double>(i)}, lines[i], TextStyle::Mono, theme::ink);
        add(block);
    }

    const QueryReport& m_query;
    const ExportOptions& m_options;
    Picture m_sheet;
    double m_width = 0;
    double m_y = 0;
};

}  // namespace

std::string_view whyNoPicture(const ExportSubject& subject, PictureKind kind)
{
    const QueryReport& query = *subject.query;
    switch (kind) {
    case PictureKind::Graph:
        return std::ranges::any_of(query.query().relations, &Relation::isTable) ? "" : "the query reads no table";
    case PictureKind::Matching:
        return subject.join && query.ran(*subject.join) ? "" : "row matching needs a join that was run";
    case PictureKind::Totals:
        return query.evidence && !query.evidence->totals.empty() ? "" : "a waterfall needs a SUM in the SELECT list";
    case PictureKind::Timeline:
        return query.replay && !query.replay->arrivals.empty()
                   ? ""
                   : "a timeline needs records, and a query that ksqlDB accepts";
    case PictureKind::Model: return subject.match ? "" : "a model match needs a Kylin model";
    case PictureKind::Tree: break;
    }
    return "";
}

Picture diagramOf(SqliteHost& engine, const ExportSubject& subject, PictureKind kind, bool hideValues)
{
    const QueryReport& query = *subject.query;
    if (const std::string_view why = whyNoPicture(subject, kind); !why.empty())
        throw SqlError("no-picture", std::string(why), {});
    switch (kind) {
    case PictureKind::Graph: return graphPicture(tableGraphOf(query));
    case PictureKind::Matching:
        return matchingPicture(rowMatchingOf(engine, query, subject.join.value(), hideValues).value());
    case PictureKind::Totals: return totalsPicture(query, Labels::Whole, hideValues);
    case PictureKind::Timeline:
        return timelinePicture(query, {.current = {}, .axis = {}, .width = 900, .hideValues = hideValues}).picture;
    case PictureKind::Model: return matchPicture(*subject.report, query, *subject.match, {}, hideValues);
    case PictureKind::Tree: break;
    }
    return treePicture(treeOf(query, subject.tree), subject.pins, Labels::Whole);
}

Picture sheetOf(SqliteHost& engine, const ExportSubject& subject, const ExportOptions& options)
{
    return SheetPainter(*subject.query, options).paint(diagramOf(engine, subject, options.picture, options.hideValues));
}

std::vector<Callout> calloutsOf(const QueryReport& query, bool hideValues)
{
    constexpr int mostCallouts = 99;
    std::vector<Callout> callouts;
    const std::vector<int> numbers = findingNumbers(query);
    for (std::size_t i = 0; i < numbers.size(); ++i) {
        if (numbers[i] > 0 && numbers[i] <= mostCallouts)
            callouts.push_back(
                {numbers[i], findingTitle(query.diagnostics[i]), hideValues ? "" : qs(query.diagnostics[i].message)});
    }
    return callouts;
}

QString cellText(const Grid& grid, std::size_t row, std::size_t column, bool hideValues)
{
    const Cell cell = grid.cell(row, column);
    if (hideValues && !cell.value.isNull() && !grid.columns()[column].remark)
        return "•••";
    return qs(withHiddenShown(shortened(displayText(cell.value.view(), grid.columns()[column].type), 120)));
}

QString footerText(const QueryReport& query, bool hideValues)
{
    const char* data =
        query.generatedRows ? "generated sample rows" : (query.evidence || query.replay ? "supplied data" : "not run");
    return QString("JoinLens · dialect: %1 · %2%3")
        .arg(qs(query.script->dialect->title), data, hideValues ? " · values hidden" : "");
}

}  // namespace joinlens
