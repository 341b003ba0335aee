#include "app/window/features/help.h"

#include "views/widgets/help/manual_dialog.h"
#include "views/widgets/help/shortcuts_dialog.h"
#include "views/widgets/stepped_view.h"
#include "views/widgets/tables/grid_view.h"

#include <QMenu>
#include <QMenuBar>
#include <QMessageBox>

namespace joinlens {

namespace {

Actions actionsUnder(const QMenu& menu)
{
    Actions actions;
    for (QAction* action : menu.actions())
        actions << (action->menu() ? actionsUnder(*action->menu()) : Actions{action});
    return actions;
}

template <typename Widget>
Actions actionsOfEach(const QWidget& window, Qt::FindChildOptions depth)
{
    Actions actions;
    for (const Widget* widget : window.findChildren<Widget*>())
        actions << widget->template findChildren<QAction*>(depth);
    return actions;
}

}  // namespace

Actions HelpFeature::helpActions()
{
    return {
        newAction("&Manual", {Qt::Key_F1}, [this] { showManual(); }),
        newAction("&Keyboard shortcuts", {Qt::SHIFT | Qt::Key_F1}, [this] { showShortcuts(); }),
    };
}

QAction* HelpFeature::aboutAction()
{
    return newAction("&About JoinLens", {}, [this] { showAbout(); });
}

void HelpFeature::showManual()
{
    if (!m_manual)
        m_manual = new ManualDialog(&m_window);
    m_manual->show();
    m_manual->raise();
    m_manual->activateWindow();
}

void HelpFeature::showShortcuts()
{
    std::vector<ShortcutGroup> groups;
    for (const QAction* title : m_window.menuBar()->actions())
        groups.push_back({title->text().remove('&'), actionsUnder(*title->menu())});
    groups.push_back({"In a diagram", actionsOfEach<PictureView>(m_window, Qt::FindDirectChildrenOnly)});
    groups.push_back({"In a diagram with steps", actionsOfEach<SteppedView>(m_window, Qt::FindDirectChildrenOnly)});
    groups.push_back({"In a grid", actionsOfEach<GridView>(m_window, Qt::FindChildrenRecursively)});
    (new ShortcutsDialog(groups, &m_window))->open();
}

void HelpFeature::showAbout()
{
    QMessageBox::about(
        &m_window, "About JoinLens",
        "JoinLens " JOINLENS_VERSION " shows what each join in a SQL query really does.\n\n"
        "It models ksqlDB 8.5 and Apache Kylin 5.\n\n"
        "It links QScintilla, so this program is distributed under the GNU General Public License, version 3.");
}

}  // namespace joinlens
