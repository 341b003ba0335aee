#include "views/export/sheet.h"

#include "model/base/hidden_characters.h"
#include "model/base/text.h"
#include "model/present/engine_output.h"
#include "model/project/server_words.h"
#include "model/query/walk.h"
#include "model/session/diagnostic_kinds.h"
#include "views/export/legend.h"

namespace joinlens {

namespace {

constexpr double margin = 16;
constexpr double lineHeight = 18;

Picture gridPicture(const QString& title, const Listing& listing, DataValues values)
{
    constexpr std::size_t mostRows = 10;
    constexpr double rowHeight = 22;
    const Grid& grid = *listing.grid;
    const Page& page = *listing.firstPage;
    const std::size_t rows = std::min(page.size(), mostRows);
    const auto styleOf = [&grid](std::size_t column) {
        return grid.columns()[column].remark ? TextStyle::Small : TextStyle::SmallMono;
    };
    std::vector<double> edges{0};
    for (std::size_t column = 0; column < grid.columns().size(); ++column) {
        double width = textWidth(qs(grid.columns()[column].name), TextStyle::SmallBold);
        for (std::size_t row = 0; row < rows; ++row)
            width = std::max(
                width, textWidth(cellText(page[row].cells[column], grid.columns()[column], values), styleOf(column)));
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
        const QColor color = theme::toneColor(page[row].tone);
        picture.box({0, y, edges.back(), rowHeight - 1}, 0, theme::faded(color, 0.08));
        picture.box({0, y, 3, rowHeight - 1}, 0, color);
        for (std::size_t column = 0; column < grid.columns().size(); ++column) {
            const bool padded = page[row].cells[column].padded;
            const QRectF text = picture.text({edges[column] + 10, y + rowHeight / 2},
                                             cellText(page[row].cells[column], grid.columns()[column], values),
                                             styleOf(column), padded ? theme::muted : theme::ink);
            if (padded)
                picture.box(text.adjusted(-3, -1, 3, 1), 3, {}, {theme::faint, 1, true});
        }
    }
    if (rows < grid.size())
        y = picture
                .text({10, y + 11},
                      qs("and " + counted(grid.size() - rows, "more row") + (grid.isSample() ? " of the sample" : "")),
                      TextStyle::Small, theme::muted)
                .bottom();
    picture.size = {std::max(edges.back(), titleWidth), y};
    return picture;
}

/// Stacks the parts from the top down.
class SheetPainter {
public:
    SheetPainter(const PictureSubject& subject, const ExportOptions& options)
        : m_subject(subject), m_query(*subject.query), m_options(options)
    {
    }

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
            add(legendOf(*m_options.picture, m_width));
        if (m_options.callouts && m_options.picture->marksFindings)
            addCallouts();
        if (m_options.sql)
            addSql();
        if (m_options.keyTables)
            addKeyTables();
        if (m_options.footer) {
            m_sheet.line({margin, m_y}, {margin + m_width, m_y}, {theme::rule});
            m_y += 6;
            paragraph(footerText(m_subject, m_options.values()), 0, TextStyle::Small, theme::muted);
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
        for (const Callout& callout : calloutsOf(m_query, m_options.values())) {
            m_sheet.marker({margin + 9, m_y + 9}, QString::number(callout.number));
            paragraph(callout.title, 26, TextStyle::Bold, theme::ink);
            paragraph(callout.message, 26, TextStyle::Body, theme::ink);
            m_y += 12;
        }
    }

    void addKeyTables()
    {
        for (const JoinId id : joinsInTextOrder(m_query.query())) {
            if (const JoinSummary* ran = m_query.ran(id); ran && ran->keyTable)
                add(gridPicture(keyTableTitle(m_query, id), ran->keyTable, m_options.values()));
        }
    }

    void addSql()
    {
        constexpr qsizetype mostLines = 400;
        QStringList lines;
        for (const QString& line : sqlOf(m_query, *m_options.picture).remove('\r').replace('\t', "  ").split('\n')) {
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

    const PictureSubject& m_subject;
    const QueryReport& m_query;
    const ExportOptions& m_options;
    Picture m_sheet;
    double m_width = 0;
    double m_y = 0;
};

}  // namespace

Picture diagramOf(const PictureSubject& subject, const PictureKind& kind, DataValues values, const Progress& progress)
{
    if (const std::string_view why = kind.whyNot(subject); !why.empty())
        throw SqlError("no-picture", std::string(why), {});
    return kind.draw(subject, {Labels::Whole, values}, progress);
}

Picture sheetOf(const PictureSubject& subject, const ExportOptions& options, const Progress& progress)
{
    return SheetPainter(subject, options).paint(diagramOf(subject, *options.picture, options.values(), progress));
}

std::vector<Callout> calloutsOf(const QueryReport& query, DataValues values)
{
    constexpr int mostCallouts = 99;
    std::vector<Callout> callouts;
    for (const FindingGroup& group : findingGroups(query)) {
        if (group.number > mostCallouts)
            break;
        std::vector<std::string> messages;
        for (const Diagnostic* member : group.members)
            messages.push_back(values == DataValues::Shown ? member->message
                                                           : messageWithoutValues(*member, query.query()));
        callouts.push_back({group.number, qs(group.headline), qs(joined(messages, " "))});
    }
    return callouts;
}

QString cellText(const Cell& cell, const GridColumn& column, DataValues values)
{
    if (values == DataValues::Hidden && !cell.value.isNull() && !column.remark)
        return "•••";
    return qs(withHiddenShown(shortened(displayText(cell.value.view(), column.type), 120)));
}

QString sqlOf(const QueryReport& query, const PictureKind& kind)
{
    if (!kind.ofWholeScript)
        return qs(textIn(*query.script->text, query.statement->range));
    // Records are data, and a connector or a variable may hold a password, so those stay out.
    const BoundScript& script = *query.script;
    QStringList statements;
    for (std::size_t i = 0; i < script.statements.size(); ++i) {
        if (script.statements[i].holdsSelect
            || std::holds_alternative<syntax::Create>(script.syntax->statements[i].action))
            statements << qs(textIn(*script.text, script.statements[i].range));
    }
    return statements.join("\n\n");
}

QString keyTableTitle(const QueryReport& query, JoinId join)
{
    const std::string note = sampleNoteOf(*query.ran(join));
    return qs("Key table of " + stepName(query.query(), join) + (note.empty() ? "" : " (a " + note + ")"));
}

QString footerText(const PictureSubject& subject, DataValues values)
{
    const QueryReport& query = *subject.query;
    QString data = "not run";
    if (subject.report && subject.report->server)
        data = qs(countingOf(*subject.report, query));
    else if (query.generatedRows)
        data = "generated sample rows";
    else if (query.summary || engineOutput(query))
        data = "supplied data";
    return QString("JoinLens · dialect: %1 · %2%3")
        .arg(qs(query.script->dialect->title), data, values == DataValues::Hidden ? " · values hidden" : "");
}

}  // namespace joinlens
