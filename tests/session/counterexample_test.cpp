// SQLite judges each counterexample, with the keys and CHECKs in force.

#include "tests/support/fixtures.h"

#include <QTest>

using namespace joinlens;
using namespace joinlens::test;

namespace {

const std::string schema = R"(
    CREATE TABLE clubs (id INT PRIMARY KEY, name TEXT NOT NULL);
    CREATE TABLE games (id INT PRIMARY KEY, club INT REFERENCES clubs (id), venue TEXT, seats INT,
                        goals INT CHECK (goals BETWEEN 1 AND 9));
)";

}  // namespace

class CounterexampleTest : public QObject {
    Q_OBJECT

private slots:
    void wrongRewritesAreRefuted_data()
    {
        QTest::addColumn<QString>("query");
        QTest::addColumn<QString>("before");
        QTest::addColumn<QString>("after");
        QTest::addColumn<int>("fewestRows");
        const QString busy = "SELECT club FROM games GROUP BY club HAVING %1";
        QTest::newRow("a count") << busy << "count(*) > 15"
                                 << "count(*) >= 15" << 16;
        QTest::newRow("a count with a NULL") << busy << "count(*) > 13"
                                             << "count(venue) > 13" << 15;
        QTest::newRow("distinct values") << busy << "count(DISTINCT venue) > 14"
                                         << "count(DISTINCT venue) > 15" << 16;
        QTest::newRow("a sum of small parts") << busy << "sum(goals) > 140"
                                              << "sum(goals) >= 140" << 0;
        QTest::newRow("a limit") << "SELECT id FROM games ORDER BY id %1"
                                 << "LIMIT 20"
                                 << "LIMIT 21" << 0;
        QTest::newRow("a limit of groups")
            << "SELECT c.name, count(*) FROM clubs c JOIN games g ON g.club = c.id GROUP BY c.name %1"
            << "LIMIT 14"
            << "" << 30;
        QTest::newRow("a rank") << "SELECT id FROM (SELECT id, row_number() OVER (PARTITION BY club ORDER BY id) AS n "
                                   "FROM games) t WHERE n %1 18"
                                << "<"
                                << "<=" << 0;
        QTest::newRow("behind many filters")
            << "SELECT c.name FROM clubs c JOIN games h ON h.club = c.id JOIN games a ON a.club = c.id JOIN games n ON "
               "n.club = c.id WHERE h.venue = 'home' AND a.venue = 'away' AND n.venue = 'neutral' AND h.goals = 3 AND "
               "a.goals = 5 AND n.goals = 7 AND h.seats = 10 AND a.seats = 20 AND n.seats BETWEEN 100 AND %1"
            << "900"
            << "901" << 4;
        QTest::newRow("a letter's case") << "SELECT id FROM games WHERE %1 = 'north'"
                                         << "lower(venue)"
                                         << "venue" << 1;
        QTest::newRow("an offset between columns")
            << "SELECT a.id FROM games a JOIN games b ON b.seats %1 a.seats + 500"
            << "<"
            << "<=" << 2;
    }

    void wrongRewritesAreRefuted()
    {
        QFETCH(QString, query);
        QFETCH(QString, before);
        QFETCH(QString, after);
        QFETCH(int, fewestRows);
        const std::string first = query.arg(before).toStdString();
        const std::string second = query.arg(after).toStdString();
        const Comparison comparison = compare(schema + first, second);
        QVERIFY(comparison.counterexample);
        const std::string database = "PRAGMA foreign_keys = ON;" + schema + comparison.counterexample->inserts;
        QVERIFY(sqliteRows(database, first) != sqliteRows(database, second));
        // The clubs' rows count too, unless the games have none.
        const QString rows = sqliteRows(database, "SELECT (SELECT count(*) FROM clubs) + count(*) FROM games");
        QVERIFY2(fewestRows == 0 || rows.mid(1).chopped(1).toInt() <= fewestRows, qPrintable(rows));
    }

    void whatSqlLeavesOpenRefutesNothing_data()
    {
        QTest::addColumn<QString>("first");
        QTest::addColumn<QString>("second");
        QTest::newRow("the order of branches") << "SELECT n FROM (SELECT 1 AS n UNION ALL SELECT 2) t LIMIT 1"
                                               << "SELECT n FROM (SELECT 2 AS n UNION ALL SELECT 1) t LIMIT 1";
        QTest::newRow("the order of a subquery") << "SELECT id FROM (SELECT id FROM clubs ORDER BY id) t LIMIT 1"
                                                 << "SELECT id FROM (SELECT id FROM clubs ORDER BY id DESC) t LIMIT 1";
    }

    void whatSqlLeavesOpenRefutesNothing()
    {
        QFETCH(QString, first);
        QFETCH(QString, second);
        QVERIFY(compare(schema + first.toStdString(), second.toStdString()).verdict != Verdict::Different);
    }
};

QTEST_GUILESS_MAIN(CounterexampleTest)
#include "counterexample_test.moc"
