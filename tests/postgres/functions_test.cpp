// Walks the function table, and has PostgreSQL judge each overload's value, result type and NULL rule.

#include "model/functions/function.h"
#include "tests/postgres/judge.h"
#include "tests/support/fixtures.h"

#include <QTest>

#include <random>

using namespace joinlens;
using test::Answer;
using test::qstr;

namespace {

const QMap<QString, QStringList> samplesOfTypes{
    {"BOOLEAN", {"true", "false"}},
    {"INTEGER", {"1", "2", "3", "0", "-2", "7", "12"}},
    {"BIGINT", {"1", "5", "-3", "0", "9007199254740993"}},
    {"DECIMAL", {"2.50", "-1.5", "0", "10", "0.125", "7.005"}},
    {"DOUBLE PRECISION", {"0.5", "2.5", "-1.5", "0", "1", "0.25", "100.75"}},
    {"REAL", {"0.5", "-1.25", "3", "0.1"}},
    {"MONEY", {"1.25", "-7", "1000.10"}},
    {"TEXT", {"a", "b", "", "abcab", " Ab c ", "a,b,,c", "b.", "naive"}},
    {"BPCHAR", {"ab ", ""}},
    {"BLOB", {"\\x00ff", "ab"}},
    {"DATE", {"2024-02-29", "2021-01-03", "1999-12-31"}},
    {"TIME", {"10:20:30", "00:00:00", "23:59:59"}},
    {"TIMESTAMP", {"2024-01-31 10:20:30", "2021-01-03 00:00:00", "2024-03-10 23:59:59"}},
    {"TIMESTAMPTZ", {"2024-01-31 10:20:30.25+02", "2021-07-03 00:00:00+00", "2024-03-10 23:59:59-05"}},
    {"INTERVAL", {"1 day", "1 month 2 days", "-36 hours", "90 minutes"}},
    {"JSON", {R"({"a": {"b": 1}, "b": null})", R"([1, "a", [2.50]])", R"("a")"}},
    {"JSONB", {R"({"b": [1], "a": {"b": 1.0}})", R"([1, "a", null])", R"("a")", R"({"b": [1]})"}},
    {"INTEGER[]", {"{1,2,3}", "{}", "{2,NULL}", "{2}"}},
    {"TEXT[]", {"{a}", "{a,b}", "{0}", "{}"}},
    {"DOUBLE PRECISION[]", {"{0.25,0.5}"}}};

const QStringList units{"year", "quarter", "month", "week", "day", "hour", "minute", "second"};
const QStringList dateFormats{"YYYY-MM-DD", "DD Mon YYYY HH24:MI:SS", "FMMonth Q IW", "999D99", "FM0000"};
const QStringList fields = units + QStringList{"dow", "doy", "epoch", "isoyear"};
const QStringList flags{"i", "g", ""};

// Text that has to mean something, by function and place.
const QMap<QString, QStringList> samplesOfArguments{
    {"extract 0", fields},
    {"date_part 0", fields},
    {"datepart 0", units.mid(0, 7)},
    {"date_trunc 0", units},
    {"date_floor 0", units},
    {"timezone 0", {"UTC", "Europe/Berlin", "America/New_York", "Asia/Kolkata"}},
    {"to_char 1", dateFormats},
    {"to_date 0", {"2024-02-29", "2023-02-29"}},
    {"to_date 1", {"YYYY-MM-DD"}},
    {"to_timestamp 0", {"2024-02-29 13:05"}},
    {"to_timestamp 1", {"YYYY-MM-DD HH24:MI"}},
    {"to_number 0", {"1234.50", "-0012.25"}},
    {"to_number 1", {"9999.99"}},
    {"regexp_replace 3", flags},
    {"regexp_like 2", flags},
    {"regexp_match 2", flags},
    {"regexp_matches 2", flags},
    {"regexp_split_to_array 2", flags},
    {"regexp_split_to_table 2", flags}};

/// For what is not called as `name(arguments)`, or is another engine's and is judged by its definition.
struct Spelling {
    QString ours;
    QString theirs = {};
    QStringList argumentTypes = {};
};

const QMultiMap<QString, Spelling> spellings{
    {"array", {"ARRAY[%1, %2]"}},
    {"(row)", {"ROW(%1, %2)"}},
    {"[]", {"(%1)[%2]"}},
    {"[:]", {"(%1)[%2 : %3]"}},
    {"(row is null)", {"(SELECT t IS NULL FROM (SELECT %1) t (x))"}},
    {"(row is not null)", {"(SELECT t IS NOT NULL FROM (SELECT %1) t (x))"}},
    {"position", {"position(%1 IN %2)"}},
    {"overlaps", {"(%1, %2) OVERLAPS (%3, %4)"}},
    {"extract", {"EXTRACT(epoch FROM %1)", {}, {"TIMESTAMPTZ"}}},
    {"extract", {"EXTRACT(week FROM %1)", {}, {"DATE"}}},
    {"extract", {"EXTRACT(hour FROM %1)", {}, {"INTERVAL"}}},
    {"random", {"random() BETWEEN 0 AND 1 AND random() <> random()"}},
    {"current_date", {"current_date = now()::date"}},
    {"current_time", {"localtime = now()::time"}},
    {"current_timestamp", {"current_timestamp BETWEEN '2024-01-01' AND '2200-01-01'"}},
    {"localtimestamp", {"localtimestamp = now()::timestamp"}},
    {"percentile_cont", {"percentile_cont(0.3) WITHIN GROUP (ORDER BY %1)"}},
    {"percentile_cont", {"percentile_cont(ARRAY[0.1, 0.5]) WITHIN GROUP (ORDER BY %1 DESC)", {}, {"DOUBLE PRECISION"}}},
    {"percentile_disc", {"percentile_disc(0.6) WITHIN GROUP (ORDER BY %1)"}},
    {"mode", {"mode() WITHIN GROUP (ORDER BY %1)"}},
    {"grouping",
     {"(SELECT sum(g) FROM (SELECT grouping(x, y) g FROM (SELECT 1 x, 2 y) t GROUP BY ROLLUP (x, y)) s) + count(*)"}},
    {"median", {"median(%1)", "percentile_cont(0.5) WITHIN GROUP (ORDER BY %1)"}},
    {"total", {"total(%1)", "coalesce(sum(%1), 0)"}},
    {"any_value", {"any_value(%1)", "(array_agg(%1) FILTER (WHERE %1 IS NOT NULL))[1]"}},
    {"ifnull", {"ifnull(%1, %2)", "coalesce(%1, %2)"}},
    {"as_value", {"as_value(%1)", "%1"}},
    {"if", {"if(%1, %2, %3)", "CASE WHEN %1 THEN %2 ELSE %3 END"}},
    {"log2", {"log2(abs(%1) + 1)", "ln(abs(%1) + 1) / ln(2)"}},
    {"typeof", {"typeof(%1)", "CASE WHEN %1 IS NULL THEN 'null' ELSE 'integer' END", {"INTEGER"}}},
    {"printf", {"printf('<%s>', %1)", "format('<%s>', %1)", {"TEXT"}}},
    {"date", {"date(%1)", {}, {"TIMESTAMP"}}},
    {"date", {"date(%1, '+1 day')", "(%1)::date + 1", {"TIMESTAMP"}}},
    {"datetime", {"datetime(%1)", "(%1)::timestamp", {"DATE"}}},
    {"julianday", {"julianday(%1)", "(extract(epoch FROM %1) / 86400 + 2440587.5)::float8", {"DATE"}}},
    {"strftime", {"strftime('%Y/%m', %1)", "to_char(%1, 'YYYY/MM')", {"TIMESTAMP"}}},
    {"datepart", {"datepart(month, %1)", "date_part('month', %1)", {"TIMESTAMP"}}},
    {"date_floor", {"FLOOR(%1 TO MONTH)", "date_trunc('month', %1)", {"TIMESTAMP"}}},
    {"date_ceil", {"CEIL(%1 TO DAY)", "date_trunc('day', %1 + interval '1 day -1 microsecond')", {"TIMESTAMP"}}},
    {"timestampadd", {"timestampadd(MONTH, %1, %2)", "%2 + %1 * interval '1 month'", {"INTEGER", "TIMESTAMP"}}},
    {"timestampdiff",
     {"timestampdiff(HOUR, %1, %2)", "trunc(extract(epoch FROM %2 - %1) / 3600)", {"TIMESTAMP", "TIMESTAMP"}}},
    {"datediff", {"datediff(%1, %2)", "(%1)::date - (%2)::date", {"TIMESTAMP", "TIMESTAMP"}}},
    {"year", {"year(%1)", "date_part('year', %1)"}},
    {"quarter", {"quarter(%1)", "date_part('quarter', %1)"}},
    {"month", {"month(%1)", "date_part('month', %1)"}},
    {"week", {"week(%1)", "date_part('week', %1)"}},
    {"day", {"day(%1)", "date_part('day', %1)"}},
    {"dayofyear", {"dayofyear(%1)", "date_part('doy', %1)"}},
    {"hour", {"hour(%1)", "date_part('hour', %1)"}},
    {"minute", {"minute(%1)", "date_part('minute', %1)"}},
    {"second", {"second(%1)", "date_part('second', %1)"}}};

QString withArguments(QString sql, const QStringList& arguments)
{
    for (int i = 0; i < arguments.size(); ++i)
        sql.replace("%" + QString::number(i + 1), arguments[i]);
    return sql;
}

int placesIn(const QString& spelling)
{
    int count = 0;
    while (spelling.contains("%" + QString::number(count + 1)))
        ++count;
    return count;
}

Spelling plainSpelling(const Function& function, int count)
{
    const QString name = qstr(function.name);
    if (!name[0].isLetter())
        return {count == 1 ? name + " %1" : "%1 " + name + " %2"};
    const QStringList places = QStringList{"%1", "%2", "%3", "%4", "%5", "%6", "%7"}.mid(0, count);
    return {name + '(' + (count == 0 && name == "count" ? "*" : places.join(", ")) + ')'};
}

QString typeFor(const TypePattern& pattern)
{
    if (pattern.form == TypePattern::Form::Fixed)
        return qstr(typeName(pattern.type));
    return pattern.form == TypePattern::Form::ArrayOfSame ? "INTEGER[]" : "INTEGER";
}

/// One way to call a function.
struct Use {
    Spelling spelling;
    QStringList types;
};

QList<Use> usesOf(const Function& function)
{
    QList<Use> uses;
    const QList<Spelling> special = spellings.values(qstr(function.name));
    for (const Overload& overload : function.overloads) {
        if (std::holds_alternative<std::monostate>(overload.implementation))
            continue;
        QList<Spelling> ways = special;
        if (special.isEmpty()) {
            const std::size_t most = overload.parameters.size() + (overload.repeatsLast ? 1 : 0);
            for (std::size_t count = overload.fewestArguments; count <= most; ++count)
                ways << plainSpelling(function, static_cast<int>(count));
        }
        for (const Spelling& way : ways) {
            QStringList types = way.argumentTypes;
            while (types.size() < placesIn(way.ours))
                types << typeFor(overload.parameter(types.size()));
            uses << Use{way, types};
        }
    }
    return uses;
}

}  // namespace

class FunctionsTest : public QObject {
    Q_OBJECT

private slots:
    void agreesWithPostgres_data()
    {
        QTest::addColumn<int>("index");
        for (int i = 0; i < std::ssize(standardFunctions()); ++i) {
            if (!usesOf(standardFunctions()[i]).isEmpty())
                QTest::newRow(std::string(standardFunctions()[i].name).c_str()) << i;
        }
    }

    void agreesWithPostgres()
    {
        QFETCH(const int, index);
        const Function& function = standardFunctions()[index];
        m_random.seed(index);
        int agreed = 0;
        QStringList faults;
        for (const Use& use : usesOf(function)) {
            // After the plain draws, each argument in turn is NULL, and then all are.
            for (int nullAt = -12; nullAt <= use.types.size(); ++nullAt) {
                const QString rows = function.kind == FunctionKind::Aggregate || function.kind == FunctionKind::Window
                                         ? rowsFor(function, use, nullAt)
                                         : "";
                const QStringList arguments =
                    rows.isEmpty() ? draw(function, use, nullAt) : QStringList{"c0", "c1", "c2"};
                const QString sql = query(function, withArguments(use.spelling.ours, arguments), rows);
                const bool native = use.spelling.theirs.isEmpty();
                const Answer theirs =
                    m_judge.ask(native ? sql : query(function, withArguments(use.spelling.theirs, arguments), rows));
                const Answer ours = test::answerOf(test::run({sql.toStdString()}));
                // JoinLens may refuse a value, but may not give one where PostgreSQL has another, or none.
                if (theirs.unknownFunction || !ours.error.isEmpty())
                    continue;
                if (!test::sameRows(ours, theirs) || (native && !test::sameTypes(ours, theirs)))
                    faults << sql + "\n  ours: " + ours.text() + "\n  theirs: " + theirs.text();
                else if (nullAt >= 0 && !use.types.isEmpty()
                         && !keepsNullRule(function, theirs, nullAt, static_cast<int>(use.types.size())))
                    faults << sql + " breaks the NULL rule with " + theirs.text();
                agreed += nullAt < 0 ? 1 : 0;
            }
        }
        QVERIFY2(faults.isEmpty(), qPrintable(faults.mid(0, 3).join('\n')));
        QVERIFY2(agreed > 0, "No call was answered by both.");
    }

private:
    QStringList draw(const Function& function, const Use& use, int nullAt)
    {
        QStringList arguments;
        for (const QString& type : use.types) {
            const QString place = qstr(function.name) + ' ' + QString::number(arguments.size());
            const QStringList samples =
                type == "TEXT" && samplesOfArguments.contains(place) ? samplesOfArguments[place] : samplesOfTypes[type];
            const bool null = nullAt == arguments.size() || nullAt == use.types.size();
            arguments << QString("CAST(%1 AS %2)")
                             .arg(null ? "NULL" : '\'' + samples.at(m_random() % samples.size()) + '\'',
                                  type == "BLOB" ? "BYTEA" : type);
        }
        return arguments;
    }

    QString rowsFor(const Function& function, const Use& use, int nullAt)
    {
        QStringList rows;
        for (int row = 0; row < 5; ++row) {
            const bool strayNull = row == 2 && nullAt % 2 == -1;
            rows << '('
                        + (QStringList{QString::number(row), QString::number(row / 2)}
                           + draw(function, use, strayNull ? 0 : nullAt))
                              .join(", ")
                        + ')';
        }
        return QString(" FROM (VALUES %1) v (%2)")
            .arg(rows.join(", "), QStringList{"n", "pair", "c0", "c1", "c2"}.mid(0, 2 + use.types.size()).join(", "));
    }

    static QString query(const Function& function, const QString& call, const QString& rows)
    {
        if (function.kind == FunctionKind::Table)
            return "SELECT * FROM " + call;
        if (function.kind == FunctionKind::Window)
            return "SELECT n, " + call + " OVER (ORDER BY pair)" + rows;
        return "SELECT " + call + rows;
    }

    static bool keepsNullRule(const Function& function, const Answer& answer, int nullAt, int count)
    {
        const bool null = answer.rows.isEmpty() || answer.rows[0][0] == "<null>";
        const bool allNull = nullAt == count || count == 1;
        const bool firstNull = allNull || nullAt == 0;
        switch (function.nulls) {
        case NullRule::Strict: return function.kind == FunctionKind::Table ? answer.rows.isEmpty() : null;
        case NullRule::FirstNonNull:
        case NullRule::AnyNonNull: return null == allNull;
        case NullRule::NeverNull: return !null;
        case NullRule::NullIf: return null == firstNull;
        case NullRule::Choice: return null || !allNull;
        case NullRule::SkipsRow: return null || !firstNull;
        case NullRule::Counts: return answer.rows[0][0] == "0";
        default: return true;
        }
    }

    test::Judge m_judge;
    std::mt19937 m_random;
};

QTEST_GUILESS_MAIN(FunctionsTest)
#include "functions_test.moc"
