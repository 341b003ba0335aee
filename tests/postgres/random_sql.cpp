#include "tests/postgres/random_sql.h"

#include <array>

namespace joinlens::test {

/// Types that can be compared with one another. In a pattern, @ is an expression of the family and # a literal.
struct RandomSql::Family {
    QStringList columns;
    QStringList literals;
    QStringList patterns;
};

namespace {

struct TypedColumn {
    QString declaration;
    QStringList values;
};

const QList<TypedColumn> columns{
    {"i INT", {"0", "1", "2", "-1", "7"}},
    {"g BIGINT", {"1", "2", "9007199254740993", "9007199254740992"}},
    {"n NUMERIC(10,2)", {"0.1", "0.2", "0.3", "1", "1.005", "-2.5", "2"}},
    {"m NUMERIC", {"0.30", "1.0", "2", "0.1", "12345678901234567890.123456789"}},
    {"f DOUBLE PRECISION", {"0.1", "0.5", "1", "2", "-2.5"}},
    {"t TEXT", {"'a'", "'a '", "'A'", "''", "'ab'", "'10'", "'9'"}},
    {"h CHAR(3)", {"'a'", "'ab'", "''", "'A'"}},
    {"v VARCHAR(4)", {"'a'", "'a '", "'ab'", "'b'"}},
    {"d DATE", {"'2024-01-31'", "'20240101'", "'Feb 29 2024'", "'infinity'", "'2024-01-01'"}},
    {"s TIMESTAMP", {"'2024-01-01'", "'2024-01-31 10:00:00.5'", "'2024-02-29T00:00'", "'-infinity'"}},
    {"z TIMESTAMPTZ", {"'2024-01-01 01:00+01'", "'2024-01-31 10:00:00.5Z'", "'2024-02-28 19:00-05'"}},
    {"u UUID",
     {"'A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11'", "'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11'",
      "'00000000000000000000000000000001'"}},
    {"r INT[]", {"'{1,2}'", "'{}'", "'{2,NULL}'"}},
    {"j JSONB", {R"('{"k": 1}')", R"('{"k": "a"}')", R"('{"k": null}')", "'[]'"}}};

const QStringList commonPatterns{"COALESCE(@, #)", "COALESCE(@, @)", "NULLIF(@, #)",
                                 "CASE WHEN @ IS NULL THEN # ELSE @ END"};

}  // namespace

const RandomSql::Family& RandomSql::family()
{
    static const std::array<Family, 4> families{
        Family{{"i", "g", "n", "m", "f"},
               {"0", "1", "2", "0.3", "0.10", "-2.5", "1e0"},
               {"(@ + @)", "(@ - #)", "(@ * #)", "(@ / 2)", "abs(@)", "round((@)::numeric, 1)", "GREATEST(@, #)",
                "floor(@)"}},
        Family{{"t", "h", "v"},
               {"'a'", "'a '", "''", "'ab'", "'B'"},
               {"(@ || #)", "upper(@)", "trim(@)", "concat(@, #)", "(@)::char(2)", "left(@, 1)"}},
        Family{{"d", "s", "z"},
               {"'2024-01-01'", "'20240131'", "'infinity'", "'-infinity'::date", "TIMESTAMP '2024-01-31 10:00:00.5'",
                "'1/31/2024'"},
               {"(@ + interval '1 month')", "(@)::date", "date_trunc('month', @)", "LEAST(@, #)",
                "((@)::timestamptz AT TIME ZONE 'Europe/Berlin')"}},
        Family{{"u"}, {"'A0EEBC999C0B4EF8BB6D6BB9BD380A11'", "'00000000-0000-0000-0000-000000000001'"}, {}}};
    return families.at(m_random() % 7 / 2);
}

QString RandomSql::tables()
{
    QString sql;
    for (const QString name : {"a", "b", "c"}) {
        QStringList parts{"id INT PRIMARY KEY"};
        for (const TypedColumn& column : columns)
            parts << column.declaration;
        sql += "CREATE TABLE " + name + " (" + parts.join(", ") + ");\n";
        for (unsigned id = 3 + m_random() % 3; id > 0; --id) {
            parts = QStringList{QString::number(id)};
            for (const TypedColumn& column : columns)
                parts << (m_random() % 5 == 0 ? "NULL" : pick(column.values));
            sql += "INSERT INTO " + name + " VALUES (" + parts.join(", ") + ");\n";
        }
    }
    return sql;
}

QString RandomSql::column(const Family& family, const QString& tables)
{
    const QString table = tables.at(m_random() % tables.size());
    return table + '.' + pick(family.columns);
}

QString RandomSql::filledIn(QString pattern, const Family& family, const QString& tables, int depth)
{
    for (qsizetype at = pattern.size() - 1; at >= 0; --at) {
        if (pattern[at] == '@' || pattern[at] == '#')
            pattern.replace(at, 1, pattern[at] == '@' ? expression(family, tables, depth) : pick(family.literals));
    }
    return pattern;
}

QString RandomSql::expression(const Family& family, const QString& tables, int depth)
{
    if (depth == 0 || m_random() % 3 == 0)
        return column(family, tables);
    return filledIn(pick(commonPatterns + family.patterns), family, tables, depth - 1);
}

QString RandomSql::value(const QString& tables)
{
    return expression(family(), tables, 2);
}

QString RandomSql::number(const QString& tables, int depth)
{
    static const Family exact{{"i", "n"}, {"1", "0.25"}, {"(@ * #)", "(@ + @)"}};
    return expression(exact, tables, depth);
}

QString RandomSql::condition(const QString& tables, int depth)
{
    if (depth > 0 && m_random() % 3 == 0) {
        const QString first = condition(tables, depth - 1);
        const QString second = condition(tables, depth - 1);
        return pick({"(%1 AND %2)", "(%1 OR %2)", "NOT (%1 AND %2)", "((%1) IS NOT FALSE AND %2)"}).arg(first, second);
    }
    const QString table = tables.at(m_random() % tables.size());
    if (m_random() % 6 == 0)
        return pick({"$.i = ANY ($.r)", "1 <> ALL ($.r)", "$.j ->> 'k' = '1'", "$.j ? 'k'", "$.t LIKE 'a%'",
                     "$.h ~ '^a *$'", "$.r || 1 = '{1}'", "($.i, $.n) < (1, 2)", "$.i <> ALL ('{}'::int[])"})
            .replace('$' + QString('.'), table + '.');
    const QString pattern = pick({"@ = @", "@ = #", "@ < @", "@ >= #", "@ <> #", "@ IS DISTINCT FROM #", "@ IS NULL",
                                  "@ IN (#, #)", "@ NOT IN (@, #)", "@ BETWEEN # AND @"});
    return filledIn(pattern, family(), tables, 2);
}

QString RandomSql::joinCondition(const QString& left, const QString& right)
{
    const Family& own = family();
    const QString first = expression(own, left, 1);
    const QString key = first + " = " + expression(own, right, 1);
    return m_random() % 3 == 0 ? key + " AND " + condition(left + right, 0) : key;
}

}  // namespace joinlens::test
