#pragma once

#include "app/window/main_window.h"
#include "tests/support/fixtures.h"
#include "views/widgets/editor/sql_editor.h"
#include "views/widgets/panels/tabbed_panel.h"
#include "views/widgets/picture_view.h"
#include "views/widgets/tables/grid_view.h"

#include <QAbstractButton>
#include <QDir>
#include <QMessageBox>
#include <QMimeData>
#include <QSettings>
#include <QStandardPaths>
#include <QTest>
#include <QUuid>

namespace joinlens::test {

template <typename Widget = QAbstractButton>
Widget* labelled(const QWidget* parent, const QString& text)
{
    for (Widget* widget : parent->findChildren<Widget*>()) {
        if (widget->text().contains(text) && widget->isVisibleTo(parent))
            return widget;
    }
    throw std::runtime_error("nothing is labelled " + text.toStdString());
}

QPoint pointOf(PictureView* view, const QString& text);
void clickText(PictureView* view, const QString& text);
void dragText(PictureView* view, const QString& text, QPoint distance);
QString shownRows(GridView* view);
void answerNextQuestion(QMessageBox::StandardButton button);

/// Gives each test a new main window, with settings of its own.
class WindowTest : public QObject {
    Q_OBJECT

protected:
    const Panels& panels() const { return m_window->panels(); }
    SqlEditor* editor() const { return panels().editor; }
    QString tree() const { return panels().tree->picture().words(); }
    QString text() const { return qstr(editor()->script()); }
    QString highlighted() const { return qstr(textIn(editor()->script(), editor()->highlighted())); }

    void settle() const
    {
        QVERIFY(QTest::qWaitFor([this] { return m_window->isSettled(); }, 60'000));
        QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
    }
    void type(const QString& text) const
    {
        QTest::keyClicks(editor(), text);
        editor()->cancelList();
        settle();
    }
    void open(const std::string& source) const
    {
        m_window->files().open(source);
        settle();
    }
    void drop(const std::vector<std::string>& paths) const
    {
        QList<QUrl> urls;
        for (const std::string& path : paths)
            urls << QUrl::fromLocalFile(qstr(path));
        QMimeData data;
        data.setUrls(urls);
        QDragEnterEvent enter({9, 9}, Qt::CopyAction, &data, Qt::LeftButton, {});
        QDropEvent release({9, 9}, Qt::CopyAction, &data, Qt::LeftButton, {});
        QApplication::sendEvent(m_window.get(), &enter);
        QApplication::sendEvent(m_window.get(), &release);
        settle();
    }

    std::unique_ptr<MainWindow> m_window;

private slots:
    void initTestCase()
    {
        QCoreApplication::setOrganizationName("JoinLens tests");
        QSettings::setDefaultFormat(QSettings::IniFormat);
        QSettings::setPath(QSettings::IniFormat, QSettings::UserScope, qstr(test::scratchPath("settings")));
        QCoreApplication::setApplicationName(QUuid::createUuid().toString(QUuid::Id128));
        QStandardPaths::setTestModeEnabled(true);
    }

    void cleanupTestCase()
    {
        QDir(QStandardPaths::writableLocation(QStandardPaths::AppLocalDataLocation)).removeRecursively();
    }

    void init()
    {
        theme::apply();
        m_window = std::make_unique<MainWindow>();
        m_window->resize(1440, 900);
        m_window->show();
        QVERIFY(QTest::qWaitForWindowActive(m_window.get()));
        settle();
    }

    void cleanup()
    {
        m_window.reset();
        QSettings().clear();
    }
};

}  // namespace joinlens::test
