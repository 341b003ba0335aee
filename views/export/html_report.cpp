#include "views/export/html_report.h"

#include "model/findings/explanation.h"
#include "model/present/engine_output.h"
#include "model/present/output.h"
#include "model/query/walk.h"
#include "views/export/picture_files.h"
#include "views/export/sheet.h"

namespace joinlens {

namespace {

constexpr const char* styleSheet = R"(
body { font: 15px/1.5 Inter, system-ui, sans-serif; color: @ink; background: @paper; max-width: 1100px; margin: 2em auto; padding: 0 1em; }
h2 { font-size: 17px; margin-top: 2em; }
svg { max-width: 100%; height: auto; }
pre, code, td { font: 13px/1.5 'JetBrains Mono', ui-monospace, monospace; font-variant-ligatures: none; }
pre { background: @chrome; padding: 12px; border-radius: 8px; white-space: pre-wrap; }
table { border-collapse: collapse; display: block; overflow-x: auto; }
th, td { text-align: left; padding: 3px 12px; border-bottom: 1px solid @rule; white-space: pre; }
th { background: @chrome; }
th, footer, .padded, .aside { color: @muted; }
.padded { font-style: italic; }
footer { border-top: 1px solid @rule; margin-top: 2em; padding-top: 6px; font-size: 13px; }
)";

QString element(const QString& tag, const QString& text)
{
    return '<' + tag + '>' + text.toHtmlEscaped() + "</" + tag.section(' ', 0, 0) + '>';
}

QString tableHtml(const QString& title, const Grid& grid, DataValues values, const Progress& progress)
{
    constexpr std::size_t mostRows = 200;
    QString html = element("h2", title) + "\n<table>\n<tr>";
    for (const GridColumn& column : grid.columns())
        html += element("th", qs(column.name));
    for (const GridRow& row : grid.page({0, mostRows}, progress)) {
        html += "</tr>\n<tr>";
        for (std::size_t column = 0; column < grid.columns().size(); ++column)
            html += element(row.cells[column].padded ? "td class=\"padded\"" : "td",
                            cellText(row.cells[column], grid.columns()[column], values));
    }
    html += "</tr>\n</table>\n";
    return grid.size() > mostRows
               ? html
                     + element("p class=\"aside\"", QString(grid.isSample() ? "The first %1 of the sample's %2 rows."
                                                                            : "The first %1 of %2 rows.")
                                                        .arg(mostRows)
                                                        .arg(grid.size()))
                     + '\n'
               : html;
}

QString findingsHtml(const QueryReport& query, DataValues values)
{
    QString html;
    for (const Callout& callout : calloutsOf(query, values))
        html += "<li>" + element("b", callout.title + ". ") + callout.message.toHtmlEscaped() + "</li>\n";
    html = html.isEmpty() ? html : "<h2>Findings</h2>\n<ol>\n" + html + "</ol>\n";
    for (const JoinId id : joinsInTextOrder(query.query())) {
        if (!query.verdicts[id].reductions.empty())
            html += element("h2", qs("Why " + stepName(query.query(), id) + " acts as "
                                     + joinKeyword(query.verdicts[id].effective)))
                    + '\n';
        for (const ExplanationLine& line : explainReduction(query.query(), id, query.verdicts[id]))
            html += "<div>" + (line.sql.empty() ? "" : "&emsp;" + element("code", qs(line.sql)) + ' ')
                    + qs(line.text).toHtmlEscaped() + "</div>\n";
    }
    return html;
}

}  // namespace

QByteArray htmlReportOf(const PictureSubject& subject, const ExportOptions& options, const Progress& progress)
{
    const QueryReport& query = *subject.query;
    const QString title = options.title.empty() ? "JoinLens report" : qs(options.title);
    QString html = "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n<meta name=\"viewport\" "
                   "content=\"width=device-width\">\n"
                   + element("title", title) + "\n<style>" + theme::withColors(styleSheet, options.dark)
                   + "</style>\n</head>\n<body>\n" + element("h1", title) + '\n'
                   + element("p class=\"aside\"", qs(summaryOf(query))) + '\n';
    std::vector<const PictureKind*> kinds{options.picture};
    for (const PictureKind* kind : pictureKinds()) {
        if (kind->inHtmlReport && kind->whyNot(subject).empty())
            appendOnce(kinds, kind);
    }
    for (const PictureKind* kind : kinds) {
        const ExportOptions bare{.picture = kind,
                                 .callouts = false,
                                 .legend = options.legend,
                                 .hideValues = options.hideValues,
                                 .footer = false,
                                 .dark = options.dark};
        const QByteArray svg = svgOf(sheetOf(subject, bare, progress), options.scale);
        html += "<figure>\n" + QString::fromUtf8(svg.mid(svg.indexOf("<svg"))) + "</figure>\n";
    }
    if (options.callouts)
        html += findingsHtml(query, options.values());
    if (options.sql)
        html += "<h2>SQL</h2>\n" + element("pre", sqlOf(query, *options.picture)) + '\n';
    if (options.keyTables) {
        for (const JoinId id : joinsInTextOrder(query.query())) {
            if (const JoinSummary* ran = query.ran(id); ran && ran->keyTable)
                html += tableHtml(keyTableTitle(query, id), *ran->keyTable.grid, options.values(), progress);
        }
        const SharedGrid records = engineOutput(query);
        if (const SharedGrid rows = records ? records : query.result().grid; rows && !options.hideValues)
            html += tableHtml(records ? "Output records" : "Result", *rows, DataValues::Shown, progress);
    }
    return (html + (options.footer ? element("footer", footerText(subject, options.values())) + '\n' : "")
            + "</body>\n</html>\n")
        .toUtf8();
}

}  // namespace joinlens
