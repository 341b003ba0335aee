#include "views/widgets/help/manual_pages.h"

#include <QDir>
#include <QFile>
#include <QRegularExpression>
#include <QTextBlock>
#include <QTextDocument>

#include <algorithm>

namespace joinlens {

namespace {

QString markdownAt(const QString& path)
{
    QFile file(":/manual/" + path);
    file.open(QIODevice::ReadOnly);
    return QString::fromUtf8(file.readAll());
}

ManualPage readManualPage(const QString& path)
{
    QTextDocument page;
    page.setMarkdown(markdownAt(path));
    return {.address = QUrl("qrc:/manual/" + path), .title = page.firstBlock().text(), .text = page.toPlainText()};
}

}  // namespace

QList<ManualPage> manualPages()
{
    QList<ManualPage> pages{readManualPage("README.md")};
    // Its table of pages comes last. A page that it does not list is at -1, and so goes to the end.
    const auto placeInReadme = [readme = markdownAt("README.md")](const QString& name) {
        return static_cast<std::size_t>(readme.lastIndexOf("(docs/" + name + ')'));
    };
    QStringList names = QDir(":/manual/docs").entryList({"*.md"}, QDir::Files, QDir::Name);
    std::ranges::stable_sort(names, {}, placeInReadme);
    for (const QString& name : std::as_const(names))
        pages << readManualPage("docs/" + name);
    return pages;
}

QString anchorOfHeading(const QString& heading)
{
    static const QRegularExpression punctuation("[^\\w\\- ]", QRegularExpression::UseUnicodePropertiesOption);
    return heading.toLower().remove(punctuation).replace(' ', '-');
}

}  // namespace joinlens
