#pragma once

#include <QList>
#include <QString>
#include <QUrl>

namespace joinlens {

struct ManualPage {
    QUrl address;
    QString title;
    QString text;  // As it is read, without the marks of Markdown.
};

/// The README and the pages under docs, which are inside the program, in the order in which the README lists them.
QList<ManualPage> manualPages();

/// What follows the # in a link to that heading, as on GitHub.
QString anchorOfHeading(const QString& heading);

}  // namespace joinlens
