// Random typed queries, judged by PostgreSQL. JOINLENS_SEED picks other queries than the usual ones.

#include "model/query/walk.h"
#include "tests/postgres/judge.h"
#include "tests/postgres/random_sql.h"
#include "tests/support/fixtures.h"

#include <QRegularExpression>
#include <QTest>

using namespace joinlens;
using test::Answer;
using test::qstr;
using test::RandomSql;

class TypedPropertiesTest : public QObject {
    Q_OBJECT

private slots:
    void joinsGiveTheSameRows()
    {
        forEachSeed(400, [this](RandomSql& random, const QString& tables) {
            const QString first =
                random.pick({"", "LEFT", "RIGHT", "FULL"}) + " JOIN b ON " + random.joinCondition("a", "b");
            const QString second = random.pick({"", "LEFT"}) + " JOIN c ON " + random.condition("abc", 1);
            return agree(tables + "SELECT a.id, b.id, c.id FROM a " + first + ' ' + second + " WHERE "
                         + random.pick({"true", random.condition("abc")}));
        });
    }

    void expressionsHaveTheSameValuesAndTypes()
    {
        forEachSeed(500, [this](RandomSql& random, const QString& tables) {
            return agree(tables + "SELECT " + random.value("a") + " FROM a");
        });
    }

    // Without its declarations a query must not be given a proof either that is false for these types.
    void provedReductionsKeepTheRows()
    {
        int proofs = 0;
        forEachSeed(600, [&](RandomSql& random, const QString& tables) {
            const QString query = "SELECT a.id, b.id FROM a %1 JOIN b ON a.id = b.id + 2 WHERE "
                                  + random.condition(random.pick({"b", "ab"}));
            const Answer outer = m_judge.ask(tables + QString(query).replace("%1", "LEFT"));
            for (const QString& declarations : {tables, QString()}) {
                const Report report = test::run({(declarations + QString(query).replace("%1", "LEFT")).toStdString()});
                if (!outer.error.isEmpty() || report.queries.back().verdicts[JoinId{0}].reductions.empty())
                    continue;
                ++proofs;
                if (!test::sameRows(outer, m_judge.ask(tables + QString(query).replace("%1", "INNER"))))
                    m_faults << (declarations.isEmpty() ? "False proof without types: " : "False proof: ") + query;
            }
            return outer.error.isEmpty();
        });
        QVERIFY2(proofs > 300, qPrintable(QString::number(proofs)));
    }

    void groupsAgree()
    {
        forEachSeed(200, [this](RandomSql& random, const QString& tables) {
            const QString keys =
                random.pick({"b.h, a.d", "ROLLUP (b.h, a.d)", "CUBE (b.h, a.d)", "GROUPING SETS ((b.h), (a.d), ())"});
            const QString call = random.pick(
                {"sum(%1)", "avg(%1)", "count(DISTINCT %1)", "max(%1)::float8", "sum(%1) FILTER (WHERE a.i > 0)",
                 "percentile_cont(0.5) WITHIN GROUP (ORDER BY %1)", "count(*) / sum(count(%1) + 1) OVER ()"});
            const QString amount = random.number("ab");
            return agree(tables + "SELECT b.h, a.d, grouping(b.h, a.d), count(b.*), " + call.arg(amount)
                         + " FROM a LEFT JOIN b ON " + random.joinCondition("a", "b") + " GROUP BY " + keys);
        });
    }

    void windowsAgree()
    {
        forEachSeed(250, [this](RandomSql& random, const QString& tables) {
            const QString direction = random.pick({"", " DESC", " NULLS FIRST"});
            const QString frame = random
                                      .pick({"a.n$", "a.n$ RANGE BETWEEN 0.2 PRECEDING AND 1 FOLLOWING",
                                             "b.d$ RANGE BETWEEN interval '1 month' PRECEDING AND CURRENT ROW",
                                             "a.z$ RANGE BETWEEN '1 day' FOLLOWING AND UNBOUNDED FOLLOWING",
                                             "a.id$, b.id ROWS BETWEEN 2 PRECEDING AND 1 FOLLOWING",
                                             "a.m$ GROUPS BETWEEN 1 PRECEDING AND CURRENT ROW EXCLUDE TIES",
                                             "b.h$ RANGE UNBOUNDED PRECEDING EXCLUDE GROUP"})
                                      .replace('$', direction);
            const QString call =
                random.pick({"sum(b.n)", "avg(a.i)", "min(b.s)", "count(b.t)", "rank()", "cume_dist()"});
            return agree(tables + "SELECT a.id, b.id, " + call + " OVER (" + random.pick({"", "PARTITION BY a.u"})
                         + " ORDER BY " + frame + ") FROM a, b");
        });
    }

    void subqueriesAgree()
    {
        forEachSeed(300, [this](RandomSql& random, const QString& tables) {
            const QString link = random.joinCondition("a", "b");
            return agree(tables
                         + random
                               .pick({"SELECT a.id, (SELECT sum(b.n) FROM b WHERE %1) FROM a",
                                      "SELECT a.id FROM a WHERE NOT EXISTS (SELECT 1 FROM b WHERE %1)",
                                      ("SELECT a.id, a.n > ALL (SELECT b.m FROM b WHERE %1), a.i IN (SELECT b.m FROM "
                                       "b), a.m <= ANY (SELECT b.n FROM b) FROM a"),
                                      "SELECT a.id, ARRAY(SELECT b.n FROM b WHERE %1 ORDER BY b.n) FROM a",
                                      ("SELECT a.id, x.* FROM a LEFT JOIN LATERAL (SELECT b.id, rank() OVER (ORDER BY "
                                       "b.m) FROM b WHERE %1) x ON true"),
                                      "SELECT a.id, (SELECT count(*) FROM b FULL JOIN c ON b.n = c.m WHERE %1) FROM a",
                                      ("SELECT a.id, (SELECT count(*) FROM (SELECT DISTINCT b.m FROM b WHERE %1 UNION "
                                       "SELECT a.n) u) FROM a"),
                                      ("SELECT a.id, e FROM a, unnest(a.r) e WHERE EXISTS (SELECT 1 FROM b, "
                                       "generate_series(1, b.i) k WHERE k = e OR %1)"),
                                      "SELECT a.n FROM a JOIN b ON %1 ORDER BY a.n FETCH FIRST 2 ROWS WITH TIES"})
                               .arg(link));
        });
    }

    void changesLeaveTheSameRows()
    {
        forEachSeed(200, [this](RandomSql& random, const QString& tables) {
            const QString link = random.joinCondition("a", "b");
            const QString change = random.pick(
                {"UPDATE a SET n = a.n / 3, h = 'z' FROM b WHERE %1", "DELETE FROM a USING b WHERE %1",
                 "UPDATE a SET i = (SELECT avg(b.n) FROM b WHERE %1)",
                 ("MERGE INTO a USING b ON a.id = b.id + 2 WHEN MATCHED AND %1 THEN DELETE WHEN MATCHED "
                  "THEN UPDATE SET n = b.f WHEN NOT MATCHED THEN INSERT (id, n) VALUES (b.id + 2, b.i)"),
                 ("INSERT INTO a (id, n) SELECT DISTINCT b.id + 1, b.n FROM a JOIN b ON %1 ON CONFLICT (id) "
                  "DO UPDATE SET n = a.n + excluded.n WHERE a.i > 0")});
            return agree(tables + change.arg(link) + ";\nSELECT * FROM a");
        });
    }

    void totalsAddUpExactly()
    {
        forEachSeed(150, [this](RandomSql& random, const QString& tables) {
            const QString amount = random.number("b", 2);
            const QString from =
                " FROM a " + random.pick({"", "LEFT"}) + " JOIN b ON " + random.joinCondition("a", "b");
            const QString sum = "SELECT coalesce(sum(" + amount + "), 0)";
            const Report report = test::run({(tables + sum + from).toStdString()});
            const Answer theirs = m_judge.ask(tables + "SELECT (" + sum + " FROM b), (" + sum + from + "), (" + sum
                                              + from + " WHERE b.id IS NULL)");
            if (!theirs.error.isEmpty() || !report.queries.back().result())
                return false;
            const Total& total = report.queries.back().totals().front();
            Decimal running = Decimal::of(total.start.view()) + Decimal::of(total.padded.view());
            for (const TotalStep& step : total.steps)
                running = running + Decimal::of(step.repeated.view()) - Decimal::of(step.dropped.view());
            const auto is = [&](const Value& ours, int column) {
                return compareValues(ours.view(), ValueView::ofDecimal(theirs.rows[0][column].toStdString())) == 0;
            };
            if (!is(total.start, 0) || !is(total.end, 1) || !is(running.value(), 1) || !is(total.padded, 2))
                m_faults << sum + from + " should have " + theirs.text();
            return true;
        });
    }

    void regularExpressionsMatchTheSameText()
    {
        forEachSeed(1500, [this](RandomSql& random, const QString&) {
            QString pattern;
            for (int part = 0; part < 3; ++part) {
                pattern += random.pick({"a", "b", ".", "[ab]", "[*?|]", R"(\?)", R"(\x61)", R"([\v\u0062])", "(ab)",
                                        "(?:a|ab)", "(a+?)", "(b*)", "(?=a+?)a"})
                           + random.pick({"", "", "?", "*", "+", "{2}", "{0,1}", "??", "*?", "+?", "{1,2}?"})
                           + random.pick({"", "", "", "", "", "", "|"});
            }
            return agree("SELECT s, regexp_replace(s, '" + pattern + "', '<\\&>', 'g') FROM unnest(ARRAY['aab', 'abb', "
                         + "'ababa', 'aaaa', 'ab?*', 'b' || chr(10) || 'ab']) s");
        });
    }

    void regularExpressionsThatPerlReadsDifferentlyAreRefused()
    {
        for (const QString pattern : {"(?m)a$", "(?n)a.b", "a*+", "(*ACCEPT)b", R"([\h])", "(?>a)b", "(?<n>a)"}) {
            const QString query = "SELECT regexp_substr('a' || chr(10) || 'b', '" + pattern + "')";
            const QString error = test::answerOf(test::run({query.toStdString()})).error;
            QVERIFY2(error.contains("regular expression"), qPrintable(pattern + ": " + error));
        }
    }

private:
    // `trial` says whether PostgreSQL could judge its query. Most must be judged, or the test would show nothing.
    void forEachSeed(int count, const std::function<bool(RandomSql&, const QString&)>& trial)
    {
        m_faults.clear();
        int judged = 0;
        for (int i = 0; i < count && m_faults.size() < 4; ++i) {
            const int seed = qEnvironmentVariableIntValue("JOINLENS_SEED") * 1000 + i;
            RandomSql random(seed);
            judged += trial(random, random.tables()) ? 1 : 0;
        }
        QVERIFY2(m_faults.isEmpty(), qPrintable(m_faults.join('\n')));
        QVERIFY2(judged > count * 3 / 4, qPrintable(QString::number(judged)));
    }

    bool agree(const QString& script)
    {
        const Answer theirs = m_judge.ask(script);
        if (!theirs.error.isEmpty())
            return false;
        const Answer ours = test::answerOf(test::run({script.toStdString()}));
        if (!test::sameRows(ours, theirs) || !test::sameTypes(ours, theirs))
            m_faults << script.section('\n', -2).remove(QRegularExpression("^INSERT.*VALUES.*\n"))
                            + "\n  ours: " + ours.text().left(250) + "\n  theirs: " + theirs.text().left(250);
        return true;
    }

    test::Judge m_judge;
    QStringList m_faults;
};

QTEST_GUILESS_MAIN(TypedPropertiesTest)
#include "typed_properties_test.moc"
