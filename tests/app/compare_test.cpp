// Comparing, in the window and on the command line.

#include "model/base/files.h"
#include "model/present/comparison_output.h"
#include "tests/app/commands.h"
#include "tests/app/window_fixture.h"
#include "views/widgets/dialogs/compare_dialog.h"
#include "views/widgets/dialogs/comparison_view.h"

#include <QTabBar>
#include <QXmlStreamReader>

#include <future>

using namespace joinlens;
using namespace joinlens::test;

namespace {

const char* const before = "SELECT o.name, count(*) AS n FROM owners o LEFT JOIN pets p ON p.owner = o.id GROUP BY 1";
const char* const after = "SELECT o.name, count(*) AS n\nFROM owners o\nJOIN pets p ON p.owner = o.id GROUP BY 1";

std::vector<std::string> dataPaths()
{
    return {scratchFile("owners.csv", "id,name\n1,ann\n2,<b>bo&\n"), scratchFile("pets.csv", "owner\n1\n1\n")};
}

Outcome compareFiles(const char* second, const QStringList& more = {})
{
    const std::vector<std::string> data = dataPaths();
    return call(QStringList{"compare", qstr(scratchFile("a.sql", before)), qstr(scratchFile("b.sql", second)), "--data",
                            qstr(data[0]), "--data", qstr(data[1])}
                + more);
}

QString chainOf(int joins)
{
    QString query = "SELECT owners.id FROM owners";
    for (int i = 0; i < joins; ++i)
        query += QString("\nJOIN pets pets_of_the_owner_%1 ON pets_of_the_owner_%1.owner = owners.id + %1").arg(i);
    return query;
}

// Empty unless it is well formed.
QString textsOfSvg(const std::string& path)
{
    QXmlStreamReader reader(qstr(readTextFile(path)));
    QString texts;
    while (!reader.atEnd())
        texts += reader.readNext() == QXmlStreamReader::Characters ? reader.text().toString() : " ";
    return reader.hasError() ? "" : texts;
}

}  // namespace

class CompareTest : public WindowTest {
    Q_OBJECT

private slots:
    void theCommandListsWhatDiffers()
    {
        const Outcome outcome = compareFiles(after, {"--format", "json"});
        QCOMPARE(outcome.status, 1);
        const QJsonValue data = outcome.json()["on_data"];
        QCOMPARE(data["key"], QJsonValue(QJsonArray{"name"}));
        QCOMPARE(data["differences"]["changes"], QJsonValue(QJsonArray{"lost"}));
        QCOMPARE(data["differences"]["rows"][0], QJsonValue(QJsonArray{"<b>bo&", 1}));
        QCOMPARE(data["parting"]["second"]["line"].toInt(), 3);
        QVERIFY(compareFiles(after).out.contains("lost    <b>bo&  1"));
    }

    void aMissingSideIsBlankAndNoTextLooksLikeNull()
    {
        const QString text =
            call({"compare",
                  qstr(scratchFile("a.sql", "CREATE TABLE t (id INT, a TEXT, b TEXT); INSERT INTO t VALUES (1, NULL, "
                                            "'NULL'), (2, '', 'x'), (3, 'y', ''); SELECT id, a FROM t WHERE id < 3")),
                  qstr(scratchFile("b.sql", "SELECT id, b FROM t WHERE id <> 2"))})
                .out;
        QVERIFY2(text.contains("  changed  1   NULL      'NULL'\n  lost     2   ''\n  gained   3             ''\n"),
                 qPrintable(text));
    }

    void aReasonIsGivenOnce()
    {
        const auto script = [](const char* name, const std::string& type) {
            return qstr(
                scratchFile(name, "CREATE TABLE t (x " + type + "); INSERT INTO t VALUES (1); SELECT x FROM t"));
        };
        const std::string picture = scratchPath("once.svg");
        const QString text =
            call({"compare", script("a.sql", "INT"), script("b.sql", "REAL"), "-o", qstr(picture)}).out;
        QCOMPARE(text, "unknown\n  The two scripts declare t differently.\n");
        QCOMPARE(textsOfSvg(picture).count("declare t differently"), 1);
    }

    void bothResultsAreLinedUpByTheirKey()
    {
        editor()->load(
            "CREATE TABLE t (id INT PRIMARY KEY, x INT); INSERT INTO t VALUES (1, 10), (2, 20), (3, 30), (4, 40);\n"
            "SELECT id, x FROM t WHERE id <> 3 ORDER BY id");
        settle();
        labelled(m_window.get(), "Compare")->click();
        auto* dialog = m_window->findChild<CompareDialog*>();
        dialog->findChild<SqlEditor*>("second")->load("SELECT id, least(x, 35) FROM t WHERE id <> 2 ORDER BY id DESC");
        settle();
        const auto linesOf = [dialog](const char* side) {
            const GridModel& lines = dialog->findChild<GridView*>(side)->model();
            QStringList texts;
            for (int line = 0; line < lines.rowCount(); ++line)
                texts << lines.index(line, 1).data().toString();
            return texts;
        };
        QCOMPARE(linesOf("first"), (QStringList{"10", "20", "40", ""}));
        QCOMPARE(linesOf("second"), (QStringList{"10", "", "35", "30"}));
    }

    void itIsSaidThatEarlierQueriesAreNotCompared()
    {
        const QString said = "Only the last query of each script is compared: on line 1 of the first, and line 2";
        const std::string several = std::string("SELECT 1;\n") + before;
        const std::string path = scratchPath("several.svg");
        QVERIFY(compareFiles(several.c_str(), {"-o", qstr(path)}).out.startsWith("equivalent\n  " + said));
        QVERIFY(textsOfSvg(path).contains(said));
        QVERIFY(compareFiles(several.c_str(), {"--format", "json"})
                    .json()["reasons"][0]["message"]
                    .toString()
                    .startsWith(said));
        QVERIFY(!compareFiles(before).out.contains("Only the last"));

        ComparisonView view;
        view.setScripts(
            std::async(std::launch::async, [&] { return compareScripts({before}, several, {}, Progress()); }).get(),
            {});
        view.show();
        QVERIFY2(view.words().contains(said), qPrintable(view.words()));
    }

    void anOrdinaryPictureIsLegibleOnPaper()
    {
        const QStringList onPaper{"--paper", "a4", "-o", qstr(scratchPath("page.svg"))};
        const char* withCtes =
            "WITH named AS (\nSELECT o.id, o.name FROM owners o\nJOIN owners twin ON twin.id = o.id\nWHERE o.name <> "
            "'somebody else'\n"
            "), kept AS (\nSELECT p.owner FROM pets p\nJOIN owners keeper ON keeper.id = p.owner\n)\n"
            "SELECT n.name, count(*) AS n FROM named n\nJOIN kept k ON k.owner = n.id\n"
            "LEFT JOIN pets p ON p.owner = n.id\nWHERE p.owner > 0 GROUP BY 1";
        QCOMPARE(compareFiles(withCtes, onPaper).errors, "");
        QVERIFY(textsOfSvg(scratchPath("page.svg")).contains("JOIN owners keeper ON"));
        const QString warning = compareFiles(qPrintable(chainOf(30)), onPaper).errors;
        QVERIFY2(warning.contains("hard to read. Leave out --paper"), qPrintable(warning));
    }

    void theOverviewCoversNothingAndShowsOnlyWhenNeeded()
    {
        const auto compared = std::async(std::launch::async, [] {
                                  return std::make_shared<const ScriptComparison>(
                                      compareScripts({chainOf(12).toStdString()}, "SELECT 1", {}, Progress()));
                              }).get();
        ComparedTreeView tree(0);
        tree.resize(480, 300);
        tree.show();
        tree.setComparison(compared);
        const auto* view = tree.findChild<PictureView*>();
        QVERIFY(view->toWidget({0, 0}).x() >= 0);
        QVERIFY(view->toWidget({view->picture().size.width(), 0}).x() <= view->overview().value().rect().left());
        // Only its margin would be cut off.
        tree.resize(480, static_cast<int>(view->picture().size.height() * view->zoom()) - 5);
        QTRY_VERIFY(!view->overview());
    }

    void aTreeThatIsTooHighIsFolded()
    {
        const std::string query =
            "WITH chain AS (" + chainOf(12).toStdString() + ") SELECT * FROM chain JOIN vets USING (id)";
        const auto compared =
            std::async(std::launch::async, [&query] {
                return std::make_shared<const ScriptComparison>(compareScripts({query}, "SELECT 1", {}, Progress()));
            }).get();
        ComparedTreeView tree(0);
        tree.resize(480, 300);
        tree.show();
        tree.setComparison(compared);
        auto* view = tree.findChild<PictureView*>();
        QVERIFY(!view->overview() && !view->picture().words().contains("pets"));
        clickText(view, "chain");
        QVERIFY(view->picture().words().contains("pets"));
    }

    void anErrorIsAllThatIsSaid()
    {
        const char* broken = "SELECT o.name\nFROM owners o WHERE o.nmae = 1";
        const Outcome text = compareFiles(broken, {"-o", qstr(scratchPath("none.svg"))});
        QVERIFY2(text.out.contains("b.sql:2:23: error:") && !text.out.contains("unknown\n"), qPrintable(text.out));
        QVERIFY(text.status == 1 && !fileExists(scratchPath("none.svg")));
        const QJsonValue json = compareFiles(broken, {"--format", "json"}).json();
        QCOMPARE(json["verdict"].toString(), "unknown");
        QCOMPARE(json["errors"][0]["query"].toInt(), 2);
        QCOMPARE(json["errors"][0]["line"].toInt(), 2);
    }

    void thePictureHasBothQueriesAndCanHideValues()
    {
        const std::string path = scratchPath("change.svg");
        compareFiles(after, {"-o", qstr(path)});
        for (const char* wanted : {"LEFT JOIN", "INNER JOIN", "they part here", "<b>bo&", "1 lost"})
            QVERIFY2(textsOfSvg(path).contains(wanted), wanted);
        compareFiles(after, {"-o", qstr(path), "--hide-values"});
        QVERIFY(textsOfSvg(path).contains("1 lost") && !textsOfSvg(path).contains("bo&"));
        QCOMPARE(compareFiles(after, {"-o", qstr(scratchPath("change.mmd"))}).status, 2);
    }

    void aProofIsShownStepByStep()
    {
        const std::string second = "SELECT a\nFROM (SELECT a FROM t) s";
        ScriptComparison compared = std::async(std::launch::async, [&] {
                                        return compareScripts({"SELECT a FROM t"}, second, {}, Progress());
                                    }).get();
        compared.comparison = {.verdict = Verdict::Equivalent, .reasons = {}, .counterexample = {}};
        compared.comparison.proof = {
            {{"tidy", 0, {}, "It is tidied."}, {"merge", 1, {14, 31}, "The subquery is merged."}}, {"t.a is unique"}};
        QCOMPARE(textOf(compared, {}), "equivalent\n  1. First query: It is tidied.\n  2. Second query, line 2: The "
                                       "subquery is merged.\n  It assumes that t.a is unique.\n");
        const QJsonValue proof = Outcome{.out = qstr(jsonOf(compared, {})), .errors = {}}.json()["proof"];
        QCOMPARE(
            proof["steps"][1],
            QJsonValue(QJsonObject{
                {"rule", "merge"}, {"query", 2}, {"line", 2}, {"column", 6}, {"text", "The subquery is merged."}}));
        QCOMPARE(proof["assumed"], QJsonValue(QJsonArray{"t.a is unique"}));

        ComparisonView view;
        view.setScripts(compared, {});
        view.show();
        std::string chosen;
        connect(&view, &ComparisonView::placeChosen, this, [&](std::size_t side, SourceRange range) {
            chosen = textIn(*compared.reports.at(side)->script->text, range);
        });
        QTest::mouseClick(labelled<QLabel>(&view, "Second query: The subquery is merged."), Qt::LeftButton);
        QCOMPARE(chosen, "(SELECT a FROM t)");
    }

    void theWindowShowsBothTreesAndResults()
    {
        drop(dataPaths());
        editor()->load(before);
        settle();
        labelled(m_window.get(), "Compare")->click();
        auto* dialog = m_window->findChild<CompareDialog*>();
        auto* verdict = dialog->findChild<ComparisonView*>();
        SqlEditor* second = dialog->findChild<SqlEditor*>("second");
        settle();
        QVERIFY2(verdict->words().contains("is a copy") && !verdict->words().contains("equivalent"),
                 qPrintable(verdict->words()));
        second->load(after);
        settle();
        QVERIFY(dialog->findChild<PictureView*>("first")->picture().words().contains("LEFT JOIN"));
        QVERIFY(dialog->findChild<PictureView*>("second")->picture().words().contains("they part here"));
        QStringList rows;
        for (GridView* grid : dialog->findChild<ComparedResults*>()->findChildren<GridView*>())
            rows << std::async(std::launch::async, [shown = grid->grid()] { return rowsText(*shown); }).get();
        rows.sort();
        QCOMPARE(rows, (QStringList{"('<b>bo&', 1) ('ann', 2)", "('ann', 2) (NULL, NULL)", "('lost', '<b>bo&', 1)"}));
        QTest::mouseClick(labelled<QLabel>(verdict, "They part at"), Qt::LeftButton);
        QCOMPARE(textIn(after, second->highlighted()), "JOIN pets p ON p.owner = o.id");

        dialog->saveAs(qstr(scratchPath("window.svg")));
        settle();
        QVERIFY(textsOfSvg(scratchPath("window.svg")).contains("1 lost"));

        second->load("SELECT o.name, count(*) + 1 AS n FROM owners o JOIN pets p ON p.owner = o.id GROUP BY 1");
        settle();
        for (GridView* grid : dialog->findChild<ComparedResults*>()->findChildren<GridView*>()) {
            if (grid->grid()->columns()[0].remark) {
                const QModelIndex missing = grid->model().index(1, 3);
                QCOMPARE(missing.siblingAtColumn(0).data().toString() + missing.data().toString(), "lost");
                QCOMPARE(missing.data(GridModel::CellKindRole).toInt(), static_cast<int>(GridModel::CellKind::Value));
            }
        }
        const auto* tabs = dialog->findChild<ComparedResults*>()->findChild<QTabBar*>();
        QCOMPARE(tabs->tabText(1), "Rows that differ (2)");

        second->load("SELECT nmae FROM owners");
        settle();
        QCOMPARE(tabs->tabText(1), "Rows that differ");
        QVERIFY2(verdict->words().contains("Second query, line 1") && !verdict->words().contains("Neither"),
                 qPrintable(verdict->words()));
        QVERIFY(second->messagesAt(8).contains("nmae"));
        QVERIFY(!labelled(dialog, "Export")->isEnabled());
    }
};

QTEST_MAIN(CompareTest)
#include "compare_test.moc"
