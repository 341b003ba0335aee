// Two queries on the user's own rows, in memory and in each engine that is there. SQLite judges the counts.

#include "model/present/changed_rows.h"
#include "model/present/comparison_words.h"
#include "model/session/data_comparer.h"
#include "tests/support/engine_tables.h"
#include "tests/support/fixtures.h"

#include <QTest>

#include <fmt/core.h>

using namespace joinlens;
using namespace joinlens::test;

namespace {

const std::string tables = R"(
    CREATE TABLE owners (id INT PRIMARY KEY, name VARCHAR(9));
    CREATE TABLE pets (id INT PRIMARY KEY, owner INT, kind VARCHAR(9), weight DOUBLE PRECISION);
    CREATE TABLE shots (pet INT, fee INT);
    INSERT INTO owners VALUES (1, 'ann'), (2, 'bo'), (3, 'cy');
    INSERT INTO pets VALUES (10, 1, 'cat', 0.1), (11, 1, 'dog', 0.2), (12, 2, 'cat', 0.3), (13, NULL, NULL, 0.7);
    INSERT INTO shots VALUES (10, 5), (10, 7), (12, 5);
)";

ScriptComparison comparedOn(Request request, const std::string& first, const std::string& second)
{
    DataComparer comparer(request);
    const DataComparer::Sources sources = comparer.prepare({first, second}, Progress());
    request.content.script = first;
    request.content.dialect = sources.onServer ? sources.onServer->script->dialect : standardDialect();
    ScriptComparison compared = compareScripts(request.content, second, sources.tables, Progress());
    comparer.compare(compared, Progress());
    return compared;
}

ScriptComparison inMemory(const std::string& first, const std::string& second)
{
    return comparedOn({}, first, second);
}

QString wordsOn(const Comparison& comparison)
{
    return qstr(comparison.onData ? joined(sentencesOn(*comparison.onData), " ") : comparison.whyNotOnData);
}

QString counts(Count first, Count second)
{
    return qstr(fmt::format("({}, {})", first, second));
}

}  // namespace

class DataComparisonTest : public QObject {
    Q_OBJECT

    static void addBackends()
    {
        QTest::addColumn<QString>("backend");
        for (const char* backend : {"memory", "duckdb", "postgresql", "mysql"}) {
            if (std::string_view(backend) == "memory" || hasEngine(backend))
                QTest::newRow(backend) << backend;
        }
    }

    Comparison compared(const std::string& first, const std::string& second)
    {
        QFETCH(QString, backend);
        if (backend == "memory")
            return inMemory(tables + first, second).comparison;
        if (!m_requests.contains(backend))
            m_requests[backend] = requestOnCopy(backend.toStdString(), run({tables}));
        return comparedOn(m_requests[backend], first, second).comparison;
    }

    std::map<QString, Request> m_requests;

private slots:
    void aFixChangesNoRowByHowItSpellsANumber()
    {
        const Report before = run({"VALUES ('a', 1), ('b', 2)"});
        const Report after = run({"VALUES ('a', 1.00), ('b', 2.50)"});
        const ChangedRows changed =
            changedRows(before.queries.back().result().grid, after.queries.back().result().grid, Progress());
        QCOMPARE(qstr(changed.caption), "2 rows · 1 changed, 0 gained, 0 lost");
    }

    void rowsAreFollowedByTheirKey_data() { addBackends(); }
    void rowsAreFollowedByTheirKey()
    {
        const std::string first =
            "SELECT o.name, count(*) AS n FROM owners o LEFT JOIN pets p ON p.owner = o.id GROUP BY o.name";
        const std::string second = "SELECT o.name, count(*) AS n FROM owners o JOIN pets p ON p.owner = o.id AND "
                                   "p.kind = 'cat' GROUP BY o.name";
        const Comparison comparison = compared(first, second);
        QVERIFY2(comparison.onData, comparison.whyNotOnData.c_str());
        const DataComparison& data = *comparison.onData;
        QCOMPARE(
            counts(data.onlyFirst, data.onlySecond),
            sqliteRows(tables, fmt::format("SELECT (SELECT count(*) FROM ({0} EXCEPT {1})), (SELECT count(*) FROM ({1} "
                                           "EXCEPT {0}))",
                                           first, second)));
        QCOMPARE(rowsText(data.differences, false), "('changed', 'ann', 2, 1) ('lost', 'cy', 1, NULL)");
        QCOMPARE(
            wordsOn(comparison),
            "Rows by name: 1 changed, 1 lost, 0 gained. Changed column: n (1 row). They part at LEFT JOIN pets, in "
            "the second INNER JOIN pets: 4 rows against 2.");
        QCOMPARE(rowsText(data.results[1]), sqliteRows(tables, second));
    }

    void copiesAndOtherColumnsAreToldApart_data() { addBackends(); }
    void copiesAndOtherColumnsAreToldApart()
    {
        const Comparison comparison =
            compared("SELECT p.kind, p.id FROM pets p", "SELECT p.kind FROM pets p LEFT JOIN shots s ON s.pet = p.id");
        QCOMPARE(rowsText(comparison.onData.value().differences), "('gained a copy', 'cat')");
        QCOMPARE(counts(comparison.onData->onlyFirst, comparison.onData->onlySecond), "(4, 5)");
        QCOMPARE(wordsOn(comparison),
                 "Only the first has id. Rows: 0 lost, 1 gained. No key was found to match them by. "
                 "They part at LEFT JOIN shots, which only the second has: it makes 5 rows of 4.");
    }

    void roundingIsNoDifference_data() { addBackends(); }
    void roundingIsNoDifference()
    {
        const std::string plain = "SELECT id, weight FROM pets";
        const DataComparison data = compared(plain, "SELECT id, weight + 1 - 1 FROM pets").onData.value();
        QVERIFY(!data.differs());
        QCOMPARE(counts(data.firstRows, data.roundedRows),
                 sqliteRows(tables, "SELECT count(*), sum(weight + 1 - 1 <> weight) FROM pets"));
        QCOMPARE(compared(plain, "SELECT id, weight * 1.000000001 FROM pets").onData.value().changed, 4U);
    }

    void aNumberIsNotItsText_data() { addBackends(); }
    void aNumberIsNotItsText()
    {
        const std::string number = "SELECT id, owner FROM pets";
        const std::string text = "SELECT id, CAST(owner AS CHAR(1)) AS owner FROM pets";
        const QString wanted = sqliteRows(tables, fmt::format("SELECT count(*), 0 FROM ({} EXCEPT {})", number, text));
        const Comparison comparison = compared(number, text);
        QVERIFY2(comparison.onData, comparison.whyNotOnData.c_str());
        QCOMPARE(counts(comparison.onData->changed.value(), comparison.onData->lost), wanted);
        QVERIFY2(wordsOn(comparison).contains("owner is text only in the second"), qPrintable(wordsOn(comparison)));
        QCOMPARE(counts(compared(text, number).onData.value().onlyFirst, 0), wanted);
        QVERIFY(!compared(number, "SELECT id, owner * 1.0 FROM pets").onData.value().differs());
    }

    void tiesAreNoDifference_data() { addBackends(); }
    void tiesAreNoDifference()
    {
        // Whichever way the engine takes, the two must not be called different.
        const std::string first =
            "SELECT fee, pet FROM (SELECT * FROM shots ORDER BY pet LIMIT 9) s ORDER BY fee LIMIT 1";
        const std::string second =
            "SELECT fee, pet FROM (SELECT * FROM shots ORDER BY pet DESC LIMIT 9) s ORDER BY fee LIMIT 1";
        const DataComparison data = compared(first, second).onData.value();
        QCOMPARE(data.doubt.empty(), !data.differs());
        const DataComparison truly =
            compared(first, "SELECT fee, pet FROM shots ORDER BY fee DESC LIMIT 1").onData.value();
        QVERIFY(truly.differs() && truly.doubt.empty());
    }

    void manyDifferencesAreCountedThoughFewAreFetched_data() { addBackends(); }
    void manyDifferencesAreCountedThoughFewAreFetched()
    {
        const std::string query =
            "SELECT n AS id, {} AS v, 1 AS w FROM (SELECT a.id + 4 * b.id + 16 * c.id + 64 * d.id + 256 * e.id + 768 * "
            "f.id AS n FROM pets a, pets b, pets c, pets d, owners e, (SELECT 1 AS id UNION ALL SELECT 2) f) t";
        const DataComparison data =
            compared(fmt::format(fmt::runtime(query), "n"), fmt::format(fmt::runtime(query), "NULLIF(n + 1, 2000)"))
                .onData.value();
        QCOMPARE(data.changed, 1536U);
        QCOMPARE(data.changedColumns.size(), 1U);
        QCOMPARE(data.changedColumns[0].rows, 1536U);
        QCOMPARE(data.differences.grid->isSample(), data.differences.size() < 1536);
        QVERIFY(!rowsText(data.differences).contains("lost"));
    }

    void tiedRanksAndRandomValuesLeaveTheVerdictOpen()
    {
        const Comparison ranks =
            inMemory(tables + "SELECT DISTINCT ON (fee) fee, pet FROM shots ORDER BY fee",
                     "SELECT fee, pet FROM (SELECT *, row_number() OVER (PARTITION BY fee) AS n FROM "
                     "(SELECT * FROM shots ORDER BY pet DESC) s) t WHERE n = 1")
                .comparison;
        QVERIFY2(wordsOn(ranks).contains("among ties"), qPrintable(wordsOn(ranks)));
        const std::string drawn = "SELECT id, random() FROM pets";
        const Comparison random = inMemory(tables + drawn, drawn).comparison;
        QCOMPARE(random.verdict, Verdict::Unknown);
        QVERIFY(wordsOn(random).startsWith("random() may give something else"));
    }

    void theyPartWhereTheirCountsDiffer_data()
    {
        QTest::addColumn<QString>("second");
        QTest::addColumn<QString>("words");
        const QString start = "SELECT o.name FROM owners o ";
        QTest::newRow("a later join") << start + "JOIN pets p ON p.owner = o.id LEFT JOIN shots s ON s.pet = p.id"
                                      << "at INNER JOIN shots, in the second LEFT JOIN shots: 3 rows against 4.";
        QTest::newRow("not a join that the next makes up for")
            << start + "LEFT JOIN pets p ON p.owner = o.id JOIN shots s ON s.pet = p.id WHERE s.fee > 5"
            << "at WHERE, which only the second has: 3 rows against 1.";
        QTest::newRow("not a join that WHERE makes up for")
            << "SELECT DISTINCT o.name FROM owners o JOIN pets p ON p.owner = o.id LEFT JOIN shots s ON s.pet = p.id "
               "WHERE s.fee > 0"
            << "at DISTINCT, which only the second has: 3 rows against 2.";
        QTest::newRow("in another order")
            << "SELECT o.name FROM shots s JOIN pets p ON s.pet = p.id JOIN owners o ON o.id = p.owner AND o.id > 1"
            << "at INNER JOIN shots, in the second INNER JOIN owners: 3 rows against 1.";
    }

    void theyPartWhereTheirCountsDiffer()
    {
        QFETCH(QString, second);
        QFETCH(QString, words);
        const QString said = wordsOn(
            inMemory(tables + "SELECT o.name FROM owners o JOIN pets p ON p.owner = o.id JOIN shots s ON s.pet = p.id",
                     second.toStdString())
                .comparison);
        QVERIFY2(said.contains(words), qPrintable(said));
    }

    void aFilterInASubqueryIsFound()
    {
        const QString query =
            "SELECT p.id, s.paid FROM pets p JOIN (SELECT pet, sum(fee) AS paid FROM shots %1 GROUP BY pet) s "
            "ON s.pet = p.id";
        const QString said = wordsOn(
            inMemory(tables + query.arg("").toStdString(), query.arg("WHERE fee < 6").toStdString()).comparison);
        QVERIFY2(said.contains("at WHERE in a subquery, which only the second has: 3 rows against 2."),
                 qPrintable(said));
    }

    void bothReadTheSameRows()
    {
        const std::string table = "CREATE TABLE t (n INT);";
        const std::string query = "SELECT n FROM t";
        const auto rowsOf = [](const ScriptComparison& result) {
            return rowsText(result.comparison.onData.value().results[0])
                   + rowsText(result.comparison.onData->results[1]);
        };
        QCOMPARE(rowsOf(inMemory(query, table + "INSERT INTO t VALUES (2);" + query)), "(2)(2)");
        const ScriptComparison disputed =
            inMemory(table + "INSERT INTO t VALUES (1);" + query, table + "INSERT INTO t VALUES (2);" + query);
        QCOMPARE(rowsOf(disputed), "(1)(1)");
        QCOMPARE(disputed.comparison.verdict, Verdict::Equivalent);
        QVERIFY(wordsOn(disputed.comparison).contains("the first script inserts into t"));

        const std::string staged =
            table + "INSERT INTO t VALUES (1); CREATE TABLE u AS SELECT n + %1 AS n FROM t; SELECT n FROM u";
        const ScriptComparison own = inMemory(qstr(staged).arg(1).toStdString(), qstr(staged).arg(2).toStdString());
        QCOMPARE(rowsOf(own), "(2)(3)");
        QCOMPARE(own.comparison.verdict, Verdict::Different);
    }

    void tablesThatAreDeclaredDifferentlyAreNotCompared()
    {
        const auto script = [](const char* columns, const char* row) {
            return fmt::format("CREATE TABLE t ({}); INSERT INTO t VALUES ({}); SELECT * FROM t", columns, row);
        };
        const std::string first = script("id INT, x INT", "1, 5");
        for (const std::string& second : {script("x INT, id INT", "5, 1"), script("x INT, id INT", "1, 5"),
                                          script("id INT, x TEXT", "1, 5"), script("id INT PRIMARY KEY, x INT", "1, 5"),
                                          std::string("CREATE TABLE t (x INT, id INT); SELECT * FROM t")}) {
            QCOMPARE(wordsOn(inMemory(first, second).comparison), "The two scripts declare t differently.");
            QCOMPARE(wordsOn(inMemory(second, first).comparison), "The two scripts declare t differently.");
        }
        QVERIFY(inMemory(first, script("ID INT, X INT", "1, 5")).comparison.onData);
        QVERIFY(inMemory(first + "; CREATE TABLE u AS SELECT * FROM t; SELECT x FROM u",
                         "CREATE TABLE u AS SELECT x FROM t; SELECT x FROM u")
                    .comparison.onData);
    }

    void changedCellsAreMarkedInBothResults()
    {
        const DataComparison data =
            inMemory(tables + "SELECT id, name FROM owners",
                     "SELECT 0 AS n, id, NULLIF(name, 'bo') AS name FROM owners ORDER BY id DESC")
                .comparison.onData.value();
        QStringList marked;
        for (const Listing& result : data.results) {
            for (const GridRow& row : result.grid->arranged({.sortColumn = 1}, Progress())->page({0, 9}, Progress())) {
                for (const Cell& cell : row.cells) {
                    if (cell.changed)
                        marked << qstr(sqlLiteral(cell.value.view()));
                }
            }
        }
        QCOMPARE(marked, (QStringList{"'bo'", "NULL"}));
    }

    void generatedRowsAreNotYourData()
    {
        const Comparison comparison =
            inMemory("SELECT a.k FROM a JOIN b ON a.k = b.k", "SELECT a.k FROM a LEFT JOIN b ON a.k = b.k").comparison;
        QVERIFY(comparison.counterexample && !comparison.onData && comparison.whyNotOnData.empty());
    }

    void anErrorOnTheRowsTakesThePlaceOfTheVerdict()
    {
        const std::string query = "SELECT 1 / (fee - 5) FROM shots";
        const ScriptComparison failed = inMemory(tables + query, query);
        QCOMPARE(failed.comparison.verdict, Verdict::Unknown);
        QCOMPARE(textIn(query, failed.errors[1].at(0).range), "1 / (fee - 5)");
        QCOMPARE(inMemory(tables + "SELECT 1 FROM pets", "SELECT 1 FROM ptes").errors[1].at(0).code, "unknown-table");

        const ScriptComparison unknown = inMemory(tables + "SELECT mystery(fee) FROM shots", "SELECT fee FROM shots");
        QVERIFY(!unknown.hasErrors() && wordsOn(unknown.comparison).contains("MYSTERY"));
    }
};

QTEST_GUILESS_MAIN(DataComparisonTest)
#include "data_comparison_test.moc"
