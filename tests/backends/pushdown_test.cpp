// What only an engine's backend does. DuckDB is the engine, since it needs no server, and SQLite judges.

#include "model/present/findings_text.h"
#include "model/session/data_comparer.h"
#include "tests/support/engine_tables.h"
#include "tests/support/fixtures.h"

#include <QTest>

#include <fmt/core.h>

using namespace joinlens;
using namespace joinlens::test;

namespace {

using State = ServerReport::State;

// There are few halls, so visits and posters make two million pairs.
const std::string tables = R"(
    CREATE TABLE visits (id INTEGER, hall INTEGER, paid INTEGER);
    CREATE TABLE posters (id INTEGER, hall INTEGER, artist INTEGER);
    CREATE TABLE artists (id INTEGER, name TEXT);
    WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 4000)
        INSERT INTO visits SELECT i, CASE WHEN i % 100 <> 0 THEN i % 3 END, i % 7 FROM n;
    INSERT INTO posters SELECT id, id % 4 + 1, id % 5 FROM visits WHERE id <= 3000;
    INSERT INTO artists SELECT id, 'artist ' || id FROM visits WHERE id <= 3;
)";
const std::string smallJoin =
    "SELECT a.name, count(*) FROM posters p LEFT JOIN artists a ON a.id = p.artist GROUP BY a.name";

QString number(Count count)
{
    return qstr(fmt::format("({})", count));
}

std::size_t sentBy(const Report& report)
{
    return report.server->log->from(1).size();
}

}  // namespace

class PushdownTest : public QObject {
    Q_OBJECT

    Request requestFor(const std::string& script) const
    {
        return {.content = {.script = script, .files = {{m_database}}, .connection = Address{&duckdbEngine()}}};
    }
    QString judged(const std::string& query) const { return sqliteRows("", query, m_database); }

    std::string m_database;

private slots:
    void initTestCase()
    {
        if (!hasEngine("duckdb"))
            QSKIP("DuckDB's library is not there.");
        m_database = scratchDatabase("gallery.sqlite", tables);
    }

    void whatFollowsAHugeJoinIsCountedWithoutItsRows()
    {
        const std::string query = "SELECT sum(v.paid) FROM visits v JOIN posters p ON p.hall = v.hall JOIN artists a "
                                  "ON a.id = p.artist WHERE v.paid > a.id";
        const Request request = requestFor(query);
        const SharedReport report = reportOn(request);
        const QueryReport& counted = report->queries.back();

        // SQLite could not make the pairs in good time, so it multiplies the sizes of groups.
        const std::string pairs = " FROM (SELECT hall, paid, count(*) AS n FROM visits GROUP BY 1, 2) v JOIN (SELECT "
                                  "hall, artist, count(*) AS n FROM posters GROUP BY 1, 2) p ON p.hall = v.hall";
        const std::string known = pairs + " JOIN artists a ON a.id = p.artist";
        QCOMPARE(number(counted.ran(JoinId{0})->counts.outputRows), judged("SELECT sum(v.n * p.n)" + pairs));
        QCOMPARE(number(counted.ran(JoinId{1})->counts.outputRows), judged("SELECT sum(v.n * p.n)" + known));
        QCOMPARE(number(counted.ran(JoinId{1})->leftKeys.misses.at(0).rows),
                 judged("SELECT sum(v.n * p.n)" + pairs + " WHERE p.artist NOT IN (SELECT id FROM artists)"));
        QCOMPARE(number(counted.rowCount(StageId{counted.query().root, 0}).value()),
                 judged("SELECT sum(v.n * p.n)" + known + " WHERE v.paid > a.id"));
        QVERIFY(counted.ran(JoinId{0})->keyTable.grid->isSample());
        QCOMPARE(qstr("(" + plainText(counted.totals()[0].end.view()) + ")"),
                 judged("SELECT sum(v.paid * v.n * p.n)" + known + " WHERE v.paid > a.id"));
    }

    void joinsThatAreCountedTogetherSeeAllRows()
    {
        // The second join makes more rows than are kept for the third.
        const std::string from = " FROM artists x JOIN visits v ON v.id % 3 + 1 = x.id JOIN visits w ON w.id % 2 = "
                                 "v.id % 2 JOIN artists a ON a.id = w.paid";
        const SharedReport report = reportOn(requestFor("SELECT 1" + from + " LIMIT 1"));
        QCOMPARE(
            number(report->queries.back().ran(JoinId{2})->counts.outputRows),
            judged(
                "SELECT (SELECT count(*) / 2 FROM visits) * count(*) FROM visits w JOIN artists a ON a.id = w.paid"));
    }

    void aHugeStatementWaitsForConsent()
    {
        Request request =
            requestFor("SELECT sum(a.id * b.id * c.id) FROM visits a CROSS JOIN visits b CROSS JOIN visits c");
        request.server.allowsHuge = false;
        request.timeLimit = 20;
        const SharedReport report = reportOn(request);
        QCOMPARE(report->server->state, State::Huge);
        QCOMPARE(number(report->queries.back().rowCount(JoinId{1}).value()),
                 judged("SELECT count(*) * count(*) * count(*) FROM visits"));
        QVERIFY(qstr(checkedText(report->queries.back())).contains("has not finished"));
    }

    void aFailureIsLoggedAtItsStatementAndNotAtTheRollback()
    {
        const SharedReport report =
            reportOn(requestFor("SELECT 1 FROM posters p JOIN artists a ON CAST(a.name AS INTEGER) = p.artist"));
        std::size_t failures = 0;
        for (const SentStatement& sent : report->server->log->from(1)) {
            failures += sent.failure.empty() ? 0 : 1;
            QVERIFY2(sent.failure.empty() || qstr(sent.sql).contains(" AS INTEGER)"), sent.sql.c_str());
        }
        QVERIFY(failures > 0);
    }

    void typingSendsNothingAndKeepsWhatStillHolds()
    {
        Session session;
        Request request = requestFor(smallJoin);
        std::vector<std::size_t> joinsSoFar;
        const auto publish = [&joinsSoFar](const SharedReport& report) {
            if (report->server->state == State::Counting)
                joinsSoFar.push_back(report->queries.back().summary->joins.size());
        };
        const std::size_t sent = sentBy(*session.report(request, Progress(), {publish}));
        QCOMPARE(joinsSoFar.at(0), 1U);

        request.server.asking = Asking::Schema;
        request.content.script = "-- A comment.\n" + qstr(smallJoin).replace(" LEFT", "\n  LEFT").toStdString();
        const SharedReport respaced = session.report(request, Progress(), {});
        QCOMPARE(respaced->server->state, State::Counted);
        QCOMPARE(rowsText(respaced->queries.back().result()), judged(smallJoin));

        request.content.script = smallJoin + " HAVING count(*) > 1";
        const SharedReport changed = session.report(request, Progress(), {});
        QCOMPARE(changed->server->state, State::Ready);
        QVERIFY(!changed->queries.back().summary);
        QCOMPARE(sentBy(*changed), sent);
    }

    void pagesOfALongResultMakeUpTheWhole()
    {
        const std::string query =
            "SELECT p.id, a.name FROM posters p LEFT JOIN artists a ON a.id = p.artist WHERE p.id <= 2500";
        const SharedGrid result = reportOn(requestFor(query))->queries.back().result().grid;
        QVERIFY(result->isRemote());
        QCOMPARE(rowsText(*result), judged(query));
        std::set<std::int64_t> paged;
        for (Count first = 0; first < result->size(); first += 700) {
            for (const GridRow& row : result->page({first, 700}, Progress()))
                paged.insert(row.cells[0].value.view().integer);
        }
        QCOMPARE(number(paged.size()), judged("SELECT count(*) FROM (" + query + ")"));
        const SharedGrid found = result->arranged({.sortColumn = 0, .descending = true, .filter = "IST 2"}, Progress());
        QCOMPARE(rowsText(*found), judged(query + " AND a.name LIKE '%ist 2%'"));
        QCOMPARE(number(found->page({0, 1}, Progress()).at(0).cells[0].value.view().integer),
                 judged("SELECT max(id) FROM (" + query + " AND a.id = 2)"));
    }

    void aRowIsTracedByItsValuesThroughAGroup()
    {
        const SharedReport report =
            reportOn(requestFor("WITH sizes AS (SELECT artist, count(*) AS n FROM posters GROUP BY artist) SELECT "
                                "a.name FROM sizes s JOIN artists a ON a.id = s.artist"));
        const QueryReport& query = report->queries.back();
        const Page posters = query.run->grid({RelationId{0}}, Progress())->page({0, 5}, Progress());
        for (const GridRow& poster : posters) {
            const TracePath path = query.run->trace(poster.ref.value(), Progress()).value().paths.at(0);
            QVERIFY(!path.lostSightAt);
            QCOMPARE(number(path.resultRows),
                     judged("SELECT count(*) FROM artists WHERE id = " + plainText(poster.cells[2].value.view())));
        }
    }

    void whatCannotBePushedDownSaysSo_data()
    {
        QTest::addColumn<QString>("script");
        QTest::addColumn<QString>("said");
        QTest::addColumn<int>("countedJoins");
        const QString join = " FROM posters p JOIN artists a ON a.id = p.artist";
        QTest::newRow("lateral") << "SELECT 1" + join + ", LATERAL (SELECT a.id + 1 AS next) n"
                                 << "is not counted" << 1;
        QTest::newRow("a later table is unknown") << "SELECT 1" + join + " JOIN artsts x ON x.id = a.id"
                                                  << "Did you mean artists?" << 1;
        QTest::newRow("a change") << "UPDATE posters p SET hall = 1 FROM artists a WHERE a.id = p.artist"
                                  << "not sent" << 1;
        QTest::newRow("after a change") << "DELETE FROM artists; SELECT 1" + join
                                        << "An earlier statement changes artists" << 0;
        QTest::newRow("a table of the script")
            << "CREATE TABLE t AS SELECT 1 AS id; SELECT 1 FROM t JOIN artists a ON a.id = t.id"
            << "The script creates t" << 0;
        QTest::newRow("a search path") << "USE other; SELECT 1" + join << "would not hold" << 0;
        QTest::newRow("a setting") << "SET default_collation = 'nocase'; SELECT 1" + join << "would not hold" << 0;
        QTest::newRow("a total that a lateral join repeats")
            << "SELECT sum(a.id) FROM artists a, LATERAL (SELECT * FROM posters p WHERE p.artist = a.id) x"
            << "sum(a.id) is not checked for repeated rows" << 0;
        QTest::newRow("a parameter") << "SELECT 1" + join + " WHERE a.id = $1"
                                     << "has no value" << 1;
    }

    void whatCannotBePushedDownSaysSo()
    {
        QFETCH(const QString, script);
        QFETCH(const QString, said);
        QFETCH(const int, countedJoins);
        const SharedReport report = reportOn(requestFor(script.toStdString()));
        QString messages;
        for (const Diagnostic& diagnostic : report->diagnostics())
            messages += qstr(diagnostic.message) + '\n';
        QVERIFY2(messages.contains(said), qPrintable(messages));
        QCOMPARE(std::ssize(report->queries.back().summary->joins), countedJoins);
    }

    void twoResultsAreComparedInTheEngine()
    {
        const std::string second =
            "SELECT a.name, count(*) FROM posters p JOIN artists a ON a.id = p.artist AND p.id > 1 GROUP BY a.name";
        DataComparer comparer(requestFor(""));
        ScriptComparison compared =
            compareScripts({.script = smallJoin, .dialect = duckdbDialect()}, second,
                           comparer.prepare({smallJoin, second}, Progress()).tables, Progress());
        comparer.compare(compared, Progress());
        const Comparison& comparison = compared.comparison;
        const DataComparison data = comparison.onData.value();
        QCOMPARE(comparison.verdict, Verdict::Different);
        QCOMPARE(number(data.onlyFirst), judged("SELECT count(*) FROM (" + smallJoin + " EXCEPT " + second + ")"));
        QCOMPARE(number(data.onlySecond), judged("SELECT count(*) FROM (" + second + " EXCEPT " + smallJoin + ")"));
        QCOMPARE(joined(data.key, ","), "name");
        QCOMPARE(data.changed, data.onlySecond);
    }

    void theEngineSaysWhatColumnsAResultHas()
    {
        QCOMPARE(rowsText(reportOn(requestFor("SELECT max(COLUMNS('id|hall')) FROM posters"))->queries.back().result()),
                 judged("SELECT max(id), max(hall) FROM posters"));
    }

    void findingsDoNotWaitForADearResult()
    {
        const Request request = requestFor("SELECT sum(v.paid) FROM visits v JOIN posters p ON p.hall = v.hall");
        QString beforeResult;
        const auto publish = [&beforeResult](const SharedReport& report) {
            if (!report->queries.back().result())
                beforeResult = codes(*report, Severity::Warning);
        };
        const SharedReport report = Session().report(request, Progress(), {publish});
        QVERIFY2(beforeResult.contains("fan-out-inflates-total"), qPrintable(beforeResult));
        const Inflation inflation = report->queries.back().run->inflations().at(0);
        QCOMPARE(qstr("(" + plainText(inflation.withoutRepeats.view()) + ")"),
                 judged("SELECT sum(paid) FROM visits WHERE hall IN (SELECT hall FROM posters)"));
    }

    void aScriptsDeclarationHoldsForAFile()
    {
        const Request request{.content = {.script = "CREATE TABLE codes (code TEXT); SELECT code || '!' FROM codes",
                                          .files = {{scratchFile("codes.csv", "code\n1.50\n2\n")}},
                                          .connection = Address{&duckdbEngine()}}};
        QCOMPARE(rowsText(reportOn(request)->queries.back().result()), "('1.50!') ('2!')");
    }
};

QTEST_GUILESS_MAIN(PushdownTest)
#include "pushdown_test.moc"
