#include "model/project/table_edits.h"
#include "tests/support/fixtures.h"

#include <QTest>

using namespace joinlens;
using test::qstr;

class TableEditsTest : public QObject {
    Q_OBJECT

private slots:
    void gridEditsRewriteTheInserts()
    {
        using Kind = TableEdit::Kind;
        const std::string head = "CREATE TABLE t (id INTEGER PRIMARY KEY, s TEXT);\n";
        const auto edited = [](const std::string& script, const TableEdit& edit) {
            return qstr(applyEdits(script, scriptEditsFor(test::run({script}), edit)));
        };
        const std::string script = head + "INSERT INTO t VALUES (1, 'a'), (2, 'b');\nSELECT * FROM t";
        QCOMPARE(edited(script, {Kind::SetCell, {}, 1, "s", "it's"}),
                 qstr(head + "INSERT INTO t VALUES (1, 'a'), (2, 'it''s');\nSELECT * FROM t"));
        QCOMPARE(edited(script, {Kind::RemoveRow, {}, 0}),
                 qstr(head + "INSERT INTO t VALUES (2, 'b');\nSELECT * FROM t"));
        QCOMPARE(edited(script, {Kind::AddRow}), qstr(head
                                                      + "INSERT INTO t VALUES (1, 'a'), (2, 'b');\nINSERT INTO t (id, "
                                                        "s) VALUES (3, NULL);\nSELECT * FROM t"));
        QCOMPARE(edited(head + "INSERT INTO t (id) VALUES (1);\n", {Kind::SetCell, {}, 0, "s", "x"}),
                 qstr(head + "INSERT INTO t (id, s) VALUES (1, 'x');\n"));
        QVERIFY_THROWS_EXCEPTION(SqlError, edited(script, {Kind::SetCell, {}, 0, "id", "seven"}));

        const Report written = test::run(
            {edited("SELECT p.id FROM p JOIN q ON q.p_id = p.id", {Kind::SetCell, {}, 0, "id", "77"}).toStdString()});
        QCOMPARE(test::codes(written, Severity::Info), "none");
        QCOMPARE(test::rowsText(written.sources.at(0).rows), "(2) (3) (77)");
        QCOMPARE(written.sources.at(1).rows.size(), 5U);
    }

    void aBackslashStaysTextWhereItEscapes()
    {
        DocumentContent content{"CREATE TABLE t (s TEXT);\nINSERT INTO t VALUES ('a');", dialectNamed("mysql")};
        const TableEdit edit{TableEdit::Kind::SetCell, {}, 0, "s", R"(C:\new)"};
        QVERIFY(qstr(applyEdits(content.script, scriptEditsFor(test::run(content), edit))).endsWith(R"(('C:\\new');)"));
    }
};

QTEST_GUILESS_MAIN(TableEditsTest)
#include "table_edits_test.moc"
