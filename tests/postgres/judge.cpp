#include "tests/postgres/judge.h"

#include "tests/support/fixtures.h"

namespace joinlens::test {
namespace {

const QString null = "<null>";

void normalise(Answer& answer, const std::vector<SqlType>& types)
{
    for (QStringList& row : answer.rows) {
        for (int i = 0; i < row.size() && i < std::ssize(types); ++i) {
            bool isNumber = false;
            const double number = row[i].toDouble(&isNumber);
            if (types[i] == TypeKind::Float && isNumber)
                row[i] =
                    QString::number(std::abs(number) < 1e-12 ? 0 : number, 'g', types[i].isSinglePrecision() ? 5 : 11);
            if (types[i] == TypeKind::Boolean)
                row[i].truncate(1);
        }
    }
    std::sort(answer.rows.begin(), answer.rows.end());
}

}  // namespace

QString Answer::text() const
{
    QStringList parts;
    for (const SqlType& type : types)
        parts << qstr(typeName(type));
    for (const QStringList& row : rows)
        parts << '(' + row.join(", ") + ')';
    return error.isEmpty() ? parts.join(' ') : "error: " + error;
}

Judge::Judge() : m_connection(PQconnectdb(""), PQfinish)
{
    if (PQstatus(m_connection.get()) != CONNECTION_OK)
        throw std::runtime_error(PQerrorMessage(m_connection.get()));
    execute("SET timezone = 'UTC'; SET client_min_messages = error");
}

std::unique_ptr<PGresult, void (*)(PGresult*)> Judge::execute(const QString& sql)
{
    return {PQexec(m_connection.get(), sql.toUtf8().constData()), PQclear};
}

SqlType Judge::typeOf(Oid type)
{
    if (!m_types.contains(type))
        m_types[type] =
            typeNamed(PQgetvalue(execute(QString("SELECT upper(format_type(%1, -1))").arg(type)).get(), 0, 0));
    return m_types[type];
}

Answer Judge::ask(const QString& script)
{
    const auto result = execute("BEGIN; " + script);
    execute("ROLLBACK");
    Answer answer;
    if (PQresultStatus(result.get()) != PGRES_TUPLES_OK) {
        answer.error = PQresultErrorField(result.get(), PG_DIAG_MESSAGE_PRIMARY);
        answer.unknownFunction =
            QStringList{"42883", "42725"}.contains(PQresultErrorField(result.get(), PG_DIAG_SQLSTATE));
        return answer;
    }
    for (int column = 0; column < PQnfields(result.get()); ++column)
        answer.types.push_back(typeOf(PQftype(result.get(), column)));
    for (int row = 0; row < PQntuples(result.get()); ++row) {
        QStringList& cells = answer.rows.emplace_back();
        for (int column = 0; column < PQnfields(result.get()); ++column)
            cells << (PQgetisnull(result.get(), row, column) != 0 ? null : PQgetvalue(result.get(), row, column));
    }
    return answer;
}

Answer answerOf(const Report& report)
{
    Answer answer;
    for (const Diagnostic& diagnostic : report.diagnostics()) {
        if (diagnostic.severity == Severity::Error)
            answer.error += qstr(diagnostic.message);
    }
    if (!answer.error.isEmpty())
        return answer;
    const QueryReport& query = report.queries.back();
    for (const OutputColumn& column : query.query()[query.query().root].columns)
        answer.types.push_back(column.type);
    for (const Row& row : valuesOf(*query.result().grid, Progress())) {
        QStringList& cells = answer.rows.emplace_back();
        for (const Value& value : row)
            cells << (value.view().isNull() ? null : qstr(outputText(value.view(), answer.types[cells.size()])));
    }
    return answer;
}

bool sameRows(Answer ours, Answer theirs)
{
    normalise(ours, theirs.types);
    normalise(theirs, theirs.types);
    return ours.error.isEmpty() && theirs.error.isEmpty() && ours.rows == theirs.rows;
}

bool sameTypes(const Answer& ours, const Answer& theirs)
{
    return std::ranges::equal(ours.types, theirs.types, [](const SqlType& a, const SqlType& b) {
        const bool sized = a == TypeKind::Integer || a == TypeKind::Float;
        return (a == TypeKind::Row || a.kind == b.kind) && a.withZone == b.withZone
               && (!sized || typeName(a) == typeName(b));
    });
}

}  // namespace joinlens::test
