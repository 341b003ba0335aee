#include "model/prove/rules/rule.h"
#include "tests/support/fixtures.h"
#include "tests/support/rule_pairs.h"

#include <QTest>

#include <algorithm>

using namespace joinlens;

class ProverTest : public QObject {
    Q_OBJECT

private slots:
    void everyRuleHasAPairAndANearMiss()
    {
        for (const prove::Rule& rule : prove::rules()) {
            const auto pair = std::ranges::find(m_file.pairs, test::qstr(rule.id), &test::RulePair::name);
            QVERIFY2(pair != m_file.pairs.end() && pair->nearMiss.size() == 2, std::string(rule.id).c_str());
        }
    }

    void pairs_data()
    {
        QTest::addColumn<int>("index");
        for (int i = 0; i < m_file.pairs.size(); ++i)
            QTest::newRow(qPrintable(m_file.pairs[i].name)) << i;
    }

    void pairs()
    {
        QFETCH(int, index);
        const test::RulePair& pair = m_file.pairs[index];
        QVERIFY(pair.nearMiss.empty() || !m_file.proofOf(pair.nearMiss));
        const std::optional<Proof> proof = m_file.proofOf(m_file.expanded(pair.queries));
        QVERIFY(proof);
        QVERIFY(!pair.isRule || std::ranges::count(proof->steps, pair.name.toStdString(), &RewriteStep::rule) > 0);
    }

    void aProofAssumesWhatItNeeds_data()
    {
        QTest::addColumn<QString>("first");
        QTest::addColumn<QString>("second");
        QTest::addColumn<QStringList>("assumed");
        const QString joined = "SELECT o.id FROM o JOIN c ON c.id = o.c_id";
        QTest::newRow("nothing") << joined << "SELECT * FROM (" + joined + ") t" << QStringList();
        QTest::newRow("a key") << "SELECT l.x FROM l LEFT JOIN c ON c.code = l.x"
                               << "SELECT x FROM l" << QStringList{"c.code is unique"};
        QTest::newRow("a foreign key") << joined << "SELECT id FROM o"
                                       << QStringList{"c.id is unique", "o.c_id is never NULL",
                                                      "o.c_id refers to c.id"};
        QTest::newRow("a stored view") << "CREATE MATERIALIZED VIEW m AS SELECT x FROM l; SELECT x FROM m"
                                       << "SELECT x FROM l" << QStringList{"the materialized view m is up to date"};
        QTest::newRow("NOT NULL") << "SELECT COUNT(y) FROM l"
                                  << "SELECT COUNT(*) FROM l" << QStringList{"l.y is never NULL"};
    }

    void aProofAssumesWhatItNeeds()
    {
        QFETCH(QString, first);
        QFETCH(QString, second);
        QStringList found;
        for (const Proof proof = m_file.proofOf({first, second}).value(); const std::string& line : proof.assumptions)
            found.push_back(test::qstr(line));
        found.sort();
        QTEST(found, "assumed");
    }

    // Each pair differs in that engine, or may, for a reason that its manual gives.
    void whatADialectLeavesOpenIsNotProved_data()
    {
        QTest::addColumn<QString>("dialect");
        QTest::addColumn<QString>("columns");
        QTest::addColumn<QString>("first");
        QTest::addColumn<QString>("second");
        const auto add = [](const char* why, const char* dialect, const char* columns, const char* first,
                            const char* second) { QTest::newRow(why) << dialect << columns << first << second; };
        add("equal texts differ in case", "mysql", "a VARCHAR(9), b VARCHAR(9)", "SELECT a FROM t WHERE a = b",
            "SELECT b FROM t WHERE a = b");
        add("nor is a text its literal", "tsql", "a VARCHAR(9)", "SELECT a FROM t WHERE a = 'x'",
            "SELECT 'x' FROM t WHERE a = 'x'");
        add("a group shows any of its spellings", "mysql", "a VARCHAR(9)",
            "SELECT COUNT(*) FROM t GROUP BY a HAVING ASCII(MIN(a)) = 65",
            "SELECT COUNT(*) FROM t WHERE ASCII(a) = 65 GROUP BY a");
        add("a zero date IS NULL", "mysql", "a DATE NOT NULL", "SELECT 1 FROM t WHERE a IS NULL",
            "SELECT 1 FROM t WHERE FALSE");
        add("BOOLEAN holds 2", "mysql", "a BOOLEAN", "SELECT 1 FROM t WHERE a", "SELECT 1 FROM t WHERE a = TRUE");
        add("many texts equal one number", "mysql", "a VARCHAR(9), b VARCHAR(9), n INT",
            "SELECT 1 FROM t WHERE a = n AND b = n", "SELECT 1 FROM t WHERE a = n AND b = a");
        add("UNSIGNED wraps", "mysql", "a INT", "SELECT CAST(a AS UNSIGNED) FROM t", "SELECT a FROM t");
        add("no grand total of no rows", "mysql", "a INT", "SELECT a, COUNT(*) FROM t GROUP BY a WITH ROLLUP",
            "SELECT a, COUNT(*) FROM t GROUP BY a UNION ALL SELECT NULL, COUNT(*) FROM t");
        add("NaN is neither less nor greater", "bigquery", "a FLOAT64, b FLOAT64", "SELECT 1 FROM t WHERE NOT a < b",
            "SELECT 1 FROM t WHERE a >= b");
        add("integers wrap round", "spark", "a INT", "SELECT 1 FROM t WHERE a + 1 > a",
            "SELECT 1 FROM t WHERE a IS NOT NULL");
        add("NULL adds nothing to a text", "oracle", "a VARCHAR2(9), b VARCHAR2(9)",
            "SELECT 1 FROM t WHERE a || b IS NOT NULL", "SELECT 1 FROM t WHERE a || b IS NOT NULL AND a IS NOT NULL");
        add("floats add up by their order", "standard", "a INT, f FLOAT8", "SELECT SUM(f) FROM t",
            "SELECT SUM(s) FROM (SELECT SUM(f) AS s FROM t GROUP BY a) g");
        add("a collation orders letters", "standard", "a TEXT", "SELECT 1 FROM t WHERE a > 'a' AND a < 'B'",
            "SELECT 1 FROM t WHERE FALSE");
        add("a cast ends CITEXT", "standard", "a CITEXT", "SELECT 1 FROM t WHERE a = 'x'",
            "SELECT 1 FROM t WHERE CAST(a AS TEXT) = 'x'");
        add("a DATE has a time", "oracle", "a DATE", "SELECT 1 FROM t WHERE a <= DATE '2024-01-01'",
            "SELECT 1 FROM t WHERE a < DATE '2024-01-02'");
        add("TOP takes a share", "tsql", "a INT", "SELECT TOP 1 a FROM t ORDER BY a",
            "SELECT TOP 1 PERCENT a FROM t ORDER BY a");
        add("NULL equals NULL in a struct", "duckdb", "a INT, b INT", "SELECT 1 FROM t WHERE a <> 1 OR b <> 5",
            "SELECT 1 FROM t WHERE (a, b) <> (1, 5)");
        add("and in a list", "duckdb", "a INT", "SELECT 1 FROM t WHERE a NOT IN [2, NULL]",
            "SELECT 1 FROM t WHERE FALSE");
        add("a column is no literal", "standard", "a CITEXT", "SELECT 1 FROM t WHERE a = 'x'",
            "SELECT 1 FROM t, (SELECT 'x' AS x) p WHERE a = x");
        add("a list takes a common type", "standard", "a REAL", "SELECT 1 FROM t WHERE a IN (0.1, 0.2)",
            "SELECT 1 FROM t WHERE a = ANY (ARRAY[0.1, 0.2])");
        add("also if none is declared", "standard", "", "SELECT 1 FROM t WHERE a IN (0.1, 0.2)",
            "SELECT 1 FROM t WHERE a = 0.1 OR a = 0.2");
        add("an array keeps its spaces", "standard", "a CHAR(3)", "SELECT 1 FROM t WHERE a IN ('a ', 'x')",
            "SELECT 1 FROM t WHERE a = ANY (ARRAY['a ', 'x'])");
        add("a row can be neither NULL nor not", "standard", "a pair", "SELECT 1 FROM t WHERE a IS NOT NULL",
            "SELECT 1 FROM t WHERE NOT (a IS NULL)");
        add("a branch lends its collation", "standard", "a TEXT, b TEXT COLLATE \"C\"",
            "SELECT CASE WHEN TRUE THEN a ELSE b END < 'a' FROM t", "SELECT a < 'a' FROM t");
        add("OID has no sign", "standard", "a INT", "SELECT CAST(a AS OID) FROM t", "SELECT a FROM t");
        add("TINYINT is narrower", "duckdb", "a INT", "SELECT TRY_CAST(a AS TINYINT) FROM t",
            "SELECT TRY_CAST(a AS SMALLINT) FROM t");
        add("a locale finds the words", "standard", "a INT", "SELECT INITCAP('a_b')", "SELECT 'A_B'");
        add("a code page lacks letters", "tsql", "a NVARCHAR(9)", "SELECT 1 FROM t WHERE a = N'ж'",
            "SELECT 1 FROM t WHERE a = 'ж'");
        add("a bare column follows MIN or MAX", "standard", "a INT, b INT", "SELECT a FROM (SELECT a, MIN(b) FROM t) g",
            "SELECT a FROM (SELECT a, MAX(b) FROM t) g");
        add("an undeclared column may hold fractions", "standard", "", "SELECT 1 FROM t WHERE a > 1",
            "SELECT 1 FROM t WHERE a >= 2");
        add("or convert the other branch", "standard", "", "SELECT CASE WHEN TRUE THEN a ELSE b END / 2 FROM t",
            "SELECT a / 2 FROM t");
        add("and * may stand for more", "standard", "", "SELECT DISTINCT * FROM t WHERE a = 1",
            "SELECT DISTINCT a FROM t WHERE a = 1");
    }

    void whatADialectLeavesOpenIsNotProved()
    {
        QFETCH(QString, dialect);
        QFETCH(QString, columns);
        QFETCH(QString, first);
        QFETCH(QString, second);
        const QString setup = columns.isEmpty() ? "" : "CREATE TABLE t (" + columns + ");\n";
        const Dialect named = dialectNamed(dialect.toStdString()).value();
        QVERIFY(test::proofOf(setup, first, first, named));
        QVERIFY(!test::proofOf(setup, first, second, named));
    }

    void twoNumbersMayBeOneYear()
    {
        QVERIFY(!test::proofOf("CREATE TABLE t (a YEAR);", "SELECT 1 FROM t WHERE a = 20 AND a = 2020",
                               "SELECT 1 FROM t WHERE FALSE", dialectNamed("mysql").value()));
    }

    void aLongChainOfGroupsIsProved()
    {
        QString chain = "WITH t0 AS (SELECT x, y FROM l)";
        for (int i = 1; i <= 60; ++i)
            chain +=
                QString(
                    ", t%1 AS (SELECT a.x, SUM(b.y) + MAX(a.y) AS y FROM t%2 a JOIN t%2 b ON a.x = b.y GROUP BY a.x)")
                    .arg(i)
                    .arg(i - 1);
        QVERIFY(m_file.proofOf({chain + " SELECT x FROM t60 WHERE x IN (1, 2)",
                                chain + " SELECT * FROM (SELECT x FROM t60) t WHERE x BETWEEN 1 AND 2"}));
    }

private:
    test::RulePairs m_file;
};

QTEST_GUILESS_MAIN(ProverTest)
#include "prover_test.moc"
