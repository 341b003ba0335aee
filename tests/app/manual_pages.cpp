#include "tests/app/manual_pages.h"

#include "model/base/files.h"

#include <QDir>
#include <QRegularExpression>

namespace joinlens::test {

namespace {

QString anchorOf(const QString& heading)
{
    static const QRegularExpression punctuation(R"([^\w -])");
    return heading.toLower().remove(punctuation).trimmed().replace(' ', '-');
}

QStringList quotesAt(const QStringList& lines, qsizetype first)
{
    QStringList paragraphs{""};
    for (qsizetype i = first; i < lines.size() && (lines[i].isEmpty() || lines[i].startsWith('>')); ++i) {
        const QString words = lines[i].mid(1).trimmed();
        if (words.isEmpty())
            paragraphs << "";
        else
            paragraphs.back() = (paragraphs.back() + ' ' + words).trimmed();
    }
    paragraphs.removeAll("");
    return paragraphs;
}

ManualPage pageAt(const QString& path)
{
    static const QRegularExpression link(R"(\]\(([^)\s]+)\))");
    ManualPage page{.path = path};
    const QStringList lines = textOfFile(checkoutPath(path)).split('\n');
    bool inBlock = false;
    for (int i = 0; i < lines.size(); ++i) {
        const QString& line = lines[i];
        if (line.startsWith("```")) {
            if (inBlock)
                page.blocks.back().quotes = quotesAt(lines, i + 1);
            else
                page.blocks.push_back({.line = i + 1, .language = line.mid(3)});
            inBlock = !inBlock;
        } else if (inBlock) {
            page.blocks.back().text += line + '\n';
        } else if (line.startsWith('#')) {
            page.anchors << anchorOf(line);
        } else {
            for (const QRegularExpressionMatch& match : link.globalMatch(line))
                page.links << match.captured(1);
        }
    }
    return page;
}

}  // namespace

QString CodeBlock::fileName() const
{
    static const QRegularExpression comment(R"(\A(?:--|#) ([\w/]+\.(?:sql|csv))\n)");
    return comment.match(text).captured(1);
}

QString checkoutPath(const QString& path)
{
    return QDir::cleanPath(TESTS_FOLDER "/../" + path);
}

QString textOfFile(const QString& path)
{
    return QString::fromStdString(readFile(path.toStdString()));
}

QList<ManualPage> manualPages()
{
    QList<ManualPage> pages{pageAt("README.md")};
    for (const QString& name : QDir(checkoutPath("docs")).entryList({"*.md"}))
        pages << pageAt("docs/" + name);
    return pages;
}

}  // namespace joinlens::test
