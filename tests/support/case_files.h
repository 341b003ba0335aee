#pragma once

#include <QStringList>

#include <vector>

namespace joinlens::test {

/// One case of a *.cases file, with the setup that holds for it.
struct Case {
    QString title;
    QString setup;
    QString sql;
    QStringList expected;
};

std::vector<Case> casesIn(const QString& path);

}  // namespace joinlens::test
