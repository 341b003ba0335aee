#include "app/window/feature.h"

#include "views/widgets/tables/grid_view.h"

#include <QAction>
#include <QKeySequence>

namespace joinlens {

GridView* Feature::addGrid(Area area, const char* name, const QString& title)
{
    GridView* grid = addPage(area, name, title, new GridView(name));
    grid->setContentsMargins(14, 6, 10, 0);
    connect(&m_selection, &Selection::fetchingStopped, grid, &GridView::stopFetching);
    return grid;
}

QAction* Feature::newAction(const QString& text, const QList<QKeySequence>& shortcuts, const std::function<void()>& act)
{
    auto* action = new QAction(text, &m_window);
    action->setShortcuts(shortcuts);
    connect(action, &QAction::triggered, this, act);
    return action;
}

}  // namespace joinlens
