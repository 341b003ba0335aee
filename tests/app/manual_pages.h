// Reads README.md and docs/*.md for their examples, headings and links.

#pragma once

#include <QList>
#include <QString>

namespace joinlens::test {

/// What stands between two fences.
struct CodeBlock {
    int line = 0;
    QString language = {};
    QString text = {};
    /// Each paragraph that is quoted right after it, on one line.
    QStringList quotes = {};

    /// As its first line gives it: `-- orders.sql`. Empty if it has none.
    QString fileName() const;
};

struct ManualPage {
    QString path;  // In the checkout.
    QList<CodeBlock> blocks = {};
    QStringList anchors = {};
    QStringList links = {};
};

QString checkoutPath(const QString& path);
QString textOfFile(const QString& path);
QList<ManualPage> manualPages();

}  // namespace joinlens::test
