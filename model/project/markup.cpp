#include "model/project/markup.h"

#include "model/base/json.h"

#include <QRegularExpression>
#include <QStringList>

namespace joinlens {

namespace {

enum class MarkupAs { Html, Plain };

QString renderMarkup(const QString& line, MarkupAs form)
{
    // Stars are marks only at the outer edges of words.
    static const QRegularExpression marked(R"re(`(?<code>[^`]+)`|(?<![^\s("“])(?<stars>\*\*?)(?=[\w`"“'‘]))re"
                                           R"re((?<words>(?:`[^`]+`|\(\*\)|[^*`])+?)(?<![\s(])\k<stars>(?![\w*]))re",
                                           QRegularExpression::UseUnicodePropertiesOption);
    const auto literal = [form](const QString& text) { return form == MarkupAs::Html ? text.toHtmlEscaped() : text; };
    const auto inElement = [form](const QString& tag, const QString& content) {
        return form == MarkupAs::Html ? '<' + tag + '>' + content + "</" + tag + '>' : content;
    };
    QString rendered;
    qsizetype done = 0;
    for (const QRegularExpressionMatch& match : marked.globalMatch(line)) {
        rendered += literal(line.mid(done, match.capturedStart() - done));
        if (match.capturedLength("code") > 0)
            rendered += inElement("code", literal(match.captured("code")));
        else
            rendered +=
                inElement(match.capturedLength("stars") == 2 ? "b" : "i", renderMarkup(match.captured("words"), form));
        done = match.capturedEnd();
    }
    return rendered + literal(line.mid(done));
}

}  // namespace

std::string inlineHtml(std::string_view line)
{
    return renderMarkup(qs(line), MarkupAs::Html).toStdString();
}

std::string proseHtml(std::string_view prose)
{
    QString html;
    for (const QString& line : qs(prose).split('\n', Qt::SkipEmptyParts)) {
        if (line.startsWith("- "))
            html += "<ul><li>" + renderMarkup(line.mid(2), MarkupAs::Html) + "</li></ul>";
        else
            html += "<p>" + renderMarkup(line, MarkupAs::Html) + "</p>";
    }
    return html.remove("</ul><ul>").toStdString();
}

std::string withoutMarkup(std::string_view line)
{
    return renderMarkup(qs(line), MarkupAs::Plain).toStdString();
}

}  // namespace joinlens
