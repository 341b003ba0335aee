#pragma once

#include "model/session/report.h"

#include <QStringList>

#include <libpq-fe.h>

namespace joinlens::test {

/// What the last statement of a script gave, with values as PostgreSQL prints them.
struct Answer {
    QString error;
    bool unknownFunction = false;
    std::vector<SqlType> types;
    QList<QStringList> rows;

    QString text() const;
};

/// The PostgreSQL server that the PG... environment variables name. `scripts/test-servers` starts one.
class Judge {
public:
    Judge();
    /// The script leaves nothing behind.
    Answer ask(const QString& script);

private:
    std::unique_ptr<PGresult, void (*)(PGresult*)> execute(const QString& sql);
    SqlType typeOf(Oid type);

    std::unique_ptr<PGconn, void (*)(PGconn*)> m_connection;
    std::map<Oid, SqlType> m_types;
};

Answer answerOf(const Report& report);
/// In any order. Floats may differ in their last digits.
bool sameRows(Answer ours, Answer theirs);
bool sameTypes(const Answer& ours, const Answer& theirs);

}  // namespace joinlens::test
