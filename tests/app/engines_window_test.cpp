#include "tests/app/window_fixture.h"
#include "views/widgets/dialogs/comparison_view.h"
#include "views/widgets/dialogs/model_dialog.h"
#include "views/widgets/panels/model_panel.h"
#include "views/widgets/panels/record_panel.h"
#include "views/widgets/stepped_view.h"

#include <QCheckBox>
#include <QMenuBar>

using namespace joinlens;
using namespace joinlens::test;

class EnginesWindowTest : public WindowTest {
    Q_OBJECT

    PictureView* timeline() const { return &panels().timeline->view(); }
    void editEvent(const TableEdit& edit) const
    {
        emit panels().events->editRequested(edit);
        settle();
    }

private slots:
    void theTimelineStepsAndARecordIsDragged()
    {
        open("example:stream-window");
        panels().diagramTabs->showPage(panels().timeline);
        QCOMPARE(shownRows(panels().outputs), "1 Ada Kim 5000 #1 + #2 | 2 Ben NULL 9000 #3 + none");
        QVERIFY(shownRows(panels().beside).contains("SQL only still waiting for its grace period"));
        timeline()->setFocus();
        QTest::keyClick(timeline(), Qt::Key_Home);
        QTest::keyClick(timeline(), Qt::Key_Right);
        QTest::keyClick(timeline(), Qt::Key_Right);
        QVERIFY(panels().record->words().contains("if time passes 16 s without one"));
        QVERIFY(panels().record->words().contains("#3 key 2 at 9 s, waiting"));
        QVERIFY(!timeline()->picture().words().contains("'Ben', NULL"));

        const QString before = text();
        dragText(timeline(), "'Lou'", {-200, 0});
        QTRY_VERIFY2(shownRows(panels().outputs).contains("2 Ben Lou"), qPrintable(text()));
        settle();
        editor()->undo();
        QCOMPARE(text(), before);
    }

    void editingAFilesRecordsWritesThemIntoTheScript()
    {
        type("CREATE TABLE T (K INT PRIMARY KEY, N INT) WITH (KAFKA_TOPIC='t'); CREATE TABLE R AS SELECT * FROM T");
        const std::string json =
            R"({"inputs": [{"topic": "t", "key": 1, "value": {"n": 5}}, {"topic": "t", "key": 1, "value": null, "timestamp": 3}]})";
        drop({scratchFile("input.json", json)});
        const QString fromFile = "1 5 0 #1 | 1 NULL 3 tombstone, from #2";
        QCOMPARE(shownRows(panels().outputs), fromFile);
        editEvent({TableEdit::Kind::SetCell, {}, 0, "value", R"({"N": 6})"});
        QVERIFY(text().endsWith("FROM T\n;\nINSERT INTO T (ROWTIME, K, N) VALUES (0, 1, 6);\n"
                                R"(-- record: {"topic": "t", "key": 1, "value": null, "timestamp": 3})"
                                "\n"));
        QCOMPARE(readFile(scratchPath("input.json")), json);
        editEvent({TableEdit::Kind::MoveUp, {}, 1});
        editEvent({TableEdit::Kind::AddRow});
        editEvent({TableEdit::Kind::RemoveRow, {}, 1});
        QCOMPARE(shownRows(panels().outputs), "1 NULL 3 tombstone, from #1 | 1 6 1000 #2");
        for (int step = 0; step < 4; ++step)
            editor()->undo();
        settle();
        QCOMPARE(shownRows(panels().outputs), fromFile);
        QVERIFY(text().endsWith("FROM T"));
    }
    void aMissIsExplainedAndMadeToMatch()
    {
        scratchFile("models/bad.json", "{");
        scratchFile("models/m.json",
                    R"({"alias": "sales", "fact_table": "DEFAULT.F", "join_tables": [{"table": "DEFAULT.D",
            "join": {"type": "INNER", "primary_key": ["D.ID"], "foreign_key": ["F.D"]}}]})");
        drop({scratchPath("models")});
        type("SELECT COUNT(*) FROM f LEFT JOIN d ON f.d = d.id WHERE COALESCE(d.x, 0) > 0");
        QVERIFY(panels().models->words().contains("bad.json:1:"));
        QVERIFY(panels().models->words().contains("no match\nsame results"));
        QTest::mouseClick(labelled<QLabel>(panels().models, "sales"), Qt::LeftButton);
        QVERIFY(panels().match->isVisible() && panels().match->view().picture().words().contains("✗ fails"));
        labelled(panels().models, "Write INNER JOIN")->click();
        settle();
        QVERIFY(panels().match->view().picture().words().contains("Kylin: matches\nsame results"));
    }

    void anUnsoundGainIsSteppedThroughAndRefuted()
    {
        type("SELECT 1 FROM f JOIN d ON f.d = d.id; SELECT COUNT(*) FROM f LEFT JOIN d ON f.d = d.id WHERE IFNULL(d.x, "
             "0) = 0");
        editor()->setCursorOffset(0);
        QTRY_VERIFY(tree().contains("INNER JOIN"));
        m_window->findChild<QMenuBar*>()->actions().at(2)->menu()->actions().at(2)->trigger();
        QTRY_VERIFY(labelled(m_window->findChild<ModelDialog*>(), "Use this model")->isEnabled());
        labelled(m_window->findChild<ModelDialog*>(), "Use this model")->click();
        settle();
        QVERIFY(shownRows(panels().workload).endsWith("= 0 gain, unsound gain, unsound"));
        labelled<QCheckBox>(panels().models, "optimization")->click();
        settle();
        emit panels().workload->rowActivated(*panels().workload->model().rowAt(1), false);
        QTRY_VERIFY(panels().models->words().contains("Kylin would give a wrong answer"));
        settle();
        panels().diagramTabs->showPage(panels().match);
        panels().match->setPosition(1);
        QCOMPARE(highlighted(), "IFNULL(d.x, 0) = 0");
        QVERIFY(panels().match->view().picture().words().contains("✗ fails"));
        panels().match->setPosition(2);
        QVERIFY(panels().match->view().picture().words().contains("✓ rewritten"));
        labelled(panels().models, "Show the rows that differ")->click();
        QVERIFY(m_window->findChild<ComparisonView*>()->words().contains("the query gives 1, and the model 0"));
    }
};

QTEST_MAIN(EnginesWindowTest)
#include "engines_window_test.moc"
