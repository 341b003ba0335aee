#pragma once

#include "model/connections/connection.h"
#include "model/types/convert.h"
#include "tests/support/fixtures.h"

#include <QStringList>

namespace joinlens::test {

/// "done", or what was thrown: "interrupted", "time limit", "statement: ...", "password: ..." or "connection: ...".
inline QString outcomeOf(const std::function<void()>& work)
{
    try {
        work();
        return "done";
    } catch (const Interrupted&) {
        return "interrupted";
    } catch (const StatementError& error) {
        return error.cause() == StatementError::Cause::TimeLimit ? "time limit" : "statement: " + qstr(error.what());
    } catch (const ConnectionError& error) {
        return (error.cause() == ConnectionError::Cause::Password ? "password: " : "connection: ") + qstr(error.what());
    }
}

/// "1, 'a'; 2, NULL", or else the outcome.
inline QString answerTo(Connection& connection, const std::string& sql, double seconds = 120,
                        const Progress& progress = Progress())
{
    QStringList rows;
    const auto keep = [&rows](const Row& row) {
        QStringList cells;
        for (const Value& value : row)
            cells << qstr(sqlLiteral(value.view()));
        rows << cells.join(", ");
    };
    const QString outcome = outcomeOf([&] { connection.select(sql, seconds, keep, progress); });
    return outcome == "done" ? rows.join("; ") : outcome;
}

}  // namespace joinlens::test

#define VERIFY_MATCHES(text, pattern)                                                                                  \
    do {                                                                                                               \
        const QString& matched = (text);                                                                               \
        QVERIFY2(matched.contains(QRegularExpression(pattern)), qPrintable(matched));                                  \
    } while (false)
