#include "tests/support/window_fixture.h"
#include "views/diagram/stepped_view.h"
#include "views/panels/record_panel.h"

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
        dragText(timeline(), "'Lou'", {-100, 0});
        QTRY_VERIFY(shownRows(panels().outputs).contains("2 Ben Lou"));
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
};

QTEST_MAIN(EnginesWindowTest)
#include "engines_window_test.moc"
