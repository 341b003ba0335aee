#include "tests/app/window_fixture.h"
#include "views/widgets/dialogs/export_dialog.h"
#include "views/widgets/panels/lesson_panel.h"
#include "views/widgets/stepped_view.h"

#include <QClipboard>
#include <QDockWidget>
#include <QInputDialog>
#include <QListWidget>
#include <QMenu>

using namespace joinlens;
using namespace joinlens::test;

class TeachingWindowTest : public WindowTest {
    Q_OBJECT

    void chooseOnNode(const QString& node, const QString& item) const
    {
        QContextMenuEvent click(QContextMenuEvent::Mouse, pointOf(panels().tree, node), {});
        QApplication::sendEvent(panels().tree, &click);
        auto* menu = panels().tree->findChild<QMenu*>();
        QVERIFY(menu);
        for (QAction* action : menu->actions()) {
            if (action->text().contains(item)) {
                action->trigger();
                menu->close();
                settle();
                return;
            }
        }
        QFAIL(qPrintable("the menu lacks " + item));
    }
    void press(const QString& button) const
    {
        labelled(panels().lesson, button)->click();
        settle();
    }

private slots:
    void aLessonIsPredictedRevealedAndGraded()
    {
        QTest::keyClick(editor(), Qt::Key_L, Qt::ControlModifier);
        auto* gallery = m_window->findChild<QDialog*>()->findChild<QListWidget*>();
        emit gallery->itemActivated(gallery->findItems("ON against WHERE", Qt::MatchExactly).at(0));
        settle();
        QVERIFY(!panels().result->isVisible());
        press("Ada and Cy");
        QVERIFY(panels().lesson->words().contains("You said: Ada and Cy"));
        QVERIFY(panels().result->isVisible());
        QCOMPARE(shownRows(panels().result), "Ada cat");
        press("Next step");
        press("Next step");
        press("Check my query");
        QTRY_VERIFY(panels().lesson->words().contains("Not yet"));
        QVERIFY(labelled(panels().lesson, "Show that database")->isEnabled());
        press("Show an answer");
        press("Check my query");
        QTRY_VERIFY(panels().lesson->words().contains("Right, and proved"));
    }

    void rowsAreMatchedStepByStep()
    {
        type("CREATE TABLE a (k INT); CREATE TABLE b (k INT); INSERT INTO a VALUES (1), (NULL); INSERT INTO b VALUES "
             "(1);"
             "SELECT * FROM a LEFT JOIN b ON a.k = b.k WHERE b.k > 1");
        panels().diagramTabs->showPage(panels().matching);
        PictureView* view = &panels().matching->view();
        QTRY_VERIFY(view->picture().words().contains("makes 2 rows"));
        view->setFocus();
        QTest::keyClick(view, Qt::Key_Home);
        for (const char* expected :
             {"1 = 1 is TRUE", "NULL = 1 is UNKNOWN", "NULL", "1 > 1 is FALSE", "NULL > 1 is UNKNOWN"}) {
            QTest::keyClick(view, Qt::Key_Right);
            QVERIFY2(view->picture().words().contains(expected), qPrintable(view->picture().words()));
        }
        QTest::keyClick(view, Qt::Key_Space);
        QVERIFY(panels().matching->isPlaying());
    }

    void aNodeChangesItsJoinAndShowsTheRowsGained()
    {
        open("example:unpaid-orders");
        const QString before = text();
        chooseOnNode("o.id = p.order_id", "p.amount > 0 into this ON");
        QTRY_VERIFY(shownRows(panels().result).contains("Cy NULL NULL + gained"));
        chooseOnNode("c.id = o.customer_id", "INNER");
        QTRY_VERIFY(shownRows(panels().result).contains(QRegularExpression("Cy NULL NULL . lost")));
        chooseOnNode("o.id = p.order_id", "p.amount > 0 into WHERE");
        QVERIFY2(text().simplified().endsWith("INNER JOIN orders o ON c.id = o.customer_id LEFT JOIN payments p ON "
                                              "o.id = p.order_id WHERE p.amount > 0;"),
                 qPrintable(text()));
        for (int step = 0; step < 3; ++step)
            editor()->undo();
        QCOMPARE(text(), before);
    }

    void notesAndPinsAreUndoneSavedAndExported()
    {
        type("SELECT * FROM shops s JOIN towns t ON s.town = t.id");
        chooseOnNode("towns", "Add a &note");
        auto* dialog = m_window->findChild<QInputDialog*>();
        dialog->setTextValue("From the census");
        dialog->accept();
        settle();
        QVERIFY(text().contains("-- note(t): From the census") && tree().contains("From the census"));
        dragText(panels().tree, "shops", {-10, 60});
        const Pins pins = m_window->document().pins();
        QCOMPARE(pins.size(), 1U);
        editor()->setCursorOffset(editor()->length());
        type(" WHERE t.id > 0");
        QVERIFY(m_window->document().pins() == pins);
        const std::string path = scratchPath("notes.joinlens");
        QVERIFY(m_window->files().saveTo(path));
        QCOMPARE(m_window->files().recentFiles(), {qstr(path)});

        while (!m_window->document().pins().empty())
            editor()->undo();
        QVERIFY(text().contains("census") && !text().contains("WHERE") && m_window->document().isModified());
        editor()->undo();
        QVERIFY(!text().contains("census"));
        answerNextQuestion(QMessageBox::Discard);
        open(path);
        QVERIFY(m_window->document().pins() == pins && !m_window->document().isModified());

        m_window->exporting().exportDiagram();
        m_window->findChild<ExportDialog*>()->copy();
        QTRY_VERIFY(!QApplication::clipboard()->image().isNull());
        QVERIFY(QApplication::clipboard()->mimeData()->data("image/svg+xml").contains("From the census"));
    }

    void aPresentationHasLargeTypeAndFewPanels()
    {
        const int size = QApplication::font().pixelSize();
        m_window->looks().setPresenting(true);
        QVERIFY(QApplication::font().pixelSize() > size && !panels().detailDock->isVisible());
        m_window->looks().setPresenting(false);
        QVERIFY(QApplication::font().pixelSize() == size && panels().detailDock->isVisible());
    }
};

QTEST_MAIN(TeachingWindowTest)
#include "teaching_window_test.moc"
