// A finding as a script that stands alone.

#include "tests/support/fixtures.h"

#include <QTest>

using namespace joinlens;
using namespace joinlens::test;

namespace {

std::string scriptFor(const Report& report, const QueryReport& query)
{
    try {
        return findingAsScript(report, query, findingGroups(query).at(0), Progress()).text;
    } catch (const SqlError& error) {
        return error.what();
    }
}

std::string scriptFor(const DocumentContent& content)
{
    const SharedReport report = reportOn({.content = content});
    return scriptFor(*report, report->queries.back());
}

/// What SQLite gives for the query, on the tables of that script.
QString rowsIn(const std::string& script, const std::string& query)
{
    return sqliteRows("PRAGMA foreign_keys = ON;" + script, query);
}

}  // namespace

class FindingScriptTest : public QObject {
    Q_OBJECT

private slots:
    // Without its customer any order would be lost, but only one is.
    void theRowsOfFilesAreTheOnesAtFault()
    {
        std::string customers = "id,town,phone\n";
        std::string orders = "number,customer,amount\n";
        for (int i = 1; i <= 20; ++i)
            customers += std::to_string(i) + ",O'Hara,secret\n";
        for (int i = 1; i <= 60; ++i)
            orders += std::to_string(i) + "," + std::to_string(i == 37 ? 99 : i % 20 + 1) + ","
                      + std::to_string(1000 + i) + "\n";
        const std::string script = scriptFor(
            {.script = "SELECT c.town, SUM(o.amount) FROM orders o JOIN customers c ON c.id = o.customer GROUP BY 1",
             .files = {{scratchFile("customers.csv", customers)}, {scratchFile("orders.csv", orders)}}});
        QCOMPARE(rowsIn(script, "SELECT amount FROM orders WHERE customer NOT IN (SELECT id FROM customers)"),
                 "(1037)");
        QCOMPARE(rowsIn(script, "SELECT (SELECT count(*) FROM orders) <= 3, count(*), town FROM customers"),
                 "(1, 1, 'O''Hara')");
        QVERIFY(!qstr(script).contains("secret"));
        QCOMPARE(codes(run({script}), Severity::Warning), "rows-lost");
    }

    void valuesStayAsTheyAreInEachDialect()
    {
        const std::vector<DataFile> files{
            {scratchFile("rates.csv", "id,note,rate\n1,\"it's\nC:\\new\\\",0.123456789012\n")},
            {scratchFile("uses.csv", "rate\n1\n1\n7\n")}};
        for (const char* name : {"standard", "mysql", "tsql", "bigquery", "snowflake", "spark", "duckdb"}) {
            const std::string script =
                scriptFor({.script = "SELECT r.note, r.rate FROM uses u JOIN rates r ON r.id = u.rate",
                           .dialect = dialectNamed(name),
                           .files = files});
            const Report pasted = run({.script = script, .dialect = dialectNamed(name)});
            QVERIFY2(!pasted.queries.empty() && pasted.queries.back().result(), script.c_str());
            const GridRow& row = pasted.queries.back().result().firstPage->at(0);
            QCOMPARE(plainText(row.cells[0].value.view()), "it's\nC:\\new\\");
            QCOMPARE(plainText(row.cells[1].value.view()), "0.123456789012");
        }
    }

    void itTakesAlongWhatTheFindingNeeds_data()
    {
        QTest::addColumn<QString>("sql");
        QTest::addColumn<QString>("code");
        const QString harbour = "CREATE TABLE docks (id INT PRIMARY KEY, name TEXT);"
                                "CREATE TABLE cranes (id INT PRIMARY KEY, dock INT REFERENCES docks, load INT);"
                                "INSERT INTO docks VALUES (1, 'a'), (2, 'b'), (3, 'c');"
                                "INSERT INTO cranes VALUES (1, 2, 5), (2, 2, 6), (3, 1, 7);";
        QTest::newRow("a foreign key, and the parents of its rows")
            << harbour + "SELECT 1 FROM cranes c JOIN docks d ON d.id = c.id"
            << "ignores-foreign-key";
        QTest::newRow("a view") << harbour
                                       + "CREATE VIEW heavy AS SELECT * FROM cranes WHERE load > 5;"
                                         "SELECT d.name FROM docks d LEFT JOIN heavy h ON h.dock = d.id WHERE h.id > 0"
                                << "outer-join-reduced";
        QTest::newRow("the rows before a change")
            << harbour + "UPDATE docks SET name = c.load FROM cranes c WHERE c.dock = docks.id"
            << "update-matches-twice";
        QTest::newRow("a collation")
            << "CREATE TABLE a (k TEXT COLLATE NOCASE); CREATE TABLE b (k TEXT COLLATE NOCASE);"
               "INSERT INTO a VALUES ('x'), ('y'); INSERT INTO b VALUES ('x'), ('X'), ('y');"
               "SELECT 1 FROM a JOIN b ON a.k = b.k"
            << "collation-merges-keys";
        QTest::newRow("generated rows") << "SELECT 1 FROM a LEFT JOIN b ON a.k = b.k WHERE b.n > 0"
                                        << "outer-join-reduced";
    }

    void itTakesAlongWhatTheFindingNeeds()
    {
        QFETCH(const QString, sql);
        QFETCH(const QString, code);
        const std::string script = scriptFor({sql.toStdString()});
        QVERIFY2(codes(run({script}), Severity::Warning).contains(code), script.c_str());
        QCOMPARE(rowsIn(script, "SELECT 1"), "(1)");
        QCOMPARE(qstr(script).contains("generated rows"), !sql.contains("INSERT"));
    }

    void itSaysWhyThereIsNone()
    {
        const std::string reduced = "SELECT 1 FROM a LEFT JOIN b ON a.k = b.k WHERE b.n > 0";
        const SharedReport analysis = reportOn({.content = {reduced}, .depth = Depth::Analysis});
        QVERIFY(qstr(scriptFor(*analysis, analysis->queries.back())).contains("has not run"));
        Report connected = *reportOn({.content = {reduced}});
        connected.server.emplace();
        QVERIFY(qstr(scriptFor(connected, connected.queries.back())).contains("stay in the engine"));
    }
};

QTEST_GUILESS_MAIN(FindingScriptTest)
#include "finding_script_test.moc"
