#pragma once

#include "tests/support/fixtures.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

namespace joinlens::test {

struct Outcome {
    int status = 0;
    QString out;
    QString errors;

    QJsonValue json() const { return QJsonDocument::fromJson(out.toUtf8()).object(); }
};

/// As the program would run it.
Outcome call(const QStringList& words);
/// The path of a file that holds the SQL.
QString script(const QString& sql);

}  // namespace joinlens::test
