#include "app/window/features/looks.h"

#include "views/widgets/picture_view.h"

#include <QAction>
#include <QDockWidget>
#include <QKeySequence>
#include <QSettings>

namespace joinlens {

namespace {

constexpr double zoomStep = 1.25;

}

LooksFeature::LooksFeature(const Workbench& bench) : Feature(bench)
{
    TabbedPanel& diagrams = m_docks[Area::Diagram];
    diagrams.addButton("−", "Zoom out", [this] { zoomOut(); });
    diagrams.addButton("+", "Zoom in", [this] { zoomIn(); });
    diagrams.addButton("Fit", "Fit the whole diagram", [this] { fit(); });
    diagrams.addButton("⤢", "Give the diagram the whole window (F12)", [this] { toggleDiagramOnly(); });
}

void LooksFeature::toggleDiagramOnly()
{
    m_docks.setNeed(&Docks::Needs::diagramOnly, !m_docks.needs().diagramOnly);
    m_docks.currentPicture().resetView();
}

void LooksFeature::zoomIn()
{
    m_docks.currentPicture().zoomBy(zoomStep);
}

void LooksFeature::zoomOut()
{
    m_docks.currentPicture().zoomBy(1 / zoomStep);
}

void LooksFeature::fit()
{
    m_docks.currentPicture().fit();
}

Actions LooksFeature::zoomActions()
{
    return {
        newAction("Zoom &in", {QKeySequence::ZoomIn, Qt::CTRL | Qt::Key_Equal}, [this] { zoomIn(); }),
        newAction("Zoom &out", {QKeySequence::ZoomOut}, [this] { zoomOut(); }),
        newAction("&Fit the diagram", {Qt::CTRL | Qt::Key_0}, [this] { fit(); }),
        newAction("&Whole window for the diagram", {Qt::Key_F12}, [this] { toggleDiagramOnly(); }),
    };
}

Actions LooksFeature::focusActions()
{
    return {
        newAction("&Next panel", {Qt::Key_F6}, [this] { m_docks.focusNext(1); }),
        newAction("Pre&vious panel", {Qt::SHIFT | Qt::Key_F6}, [this] { m_docks.focusNext(-1); }),
        newAction("Next &tab", {Qt::CTRL | Qt::Key_PageDown}, [this] { m_docks.turnPage(1); }),
        newAction("Previous ta&b", {Qt::CTRL | Qt::Key_PageUp}, [this] { m_docks.turnPage(-1); }),
    };
}

Actions LooksFeature::lookActions()
{
    QAction* dark = newAction("&Dark colours", {}, [this] { setDark(!theme::look().dark); });
    dark->setCheckable(true);
    dark->setChecked(theme::look().dark);
    QAction* presenting =
        newAction("&Presentation", {Qt::Key_F11}, [this] { setPresenting(!m_docks.needs().presenting); });
    presenting->setCheckable(true);
    return {dark, presenting};
}

Actions LooksFeature::layoutActions()
{
    Actions actions;
    for (const Area area : {Area::Editor, Area::Sources, Area::Explanation, Area::Models, Area::Detail, Area::Result})
        actions << m_docks.dock(area)->toggleViewAction();
    return actions << newAction("&Reset the layout", {}, [this] { m_docks.arrange(); });
}

void LooksFeature::setLook(theme::Look look)
{
    theme::apply(look);
    m_selection.refresh();
    for (PictureView* view : m_window.findChildren<PictureView*>())
        view->resetView();
}

void LooksFeature::setDark(bool on)
{
    QSettings().setValue("dark", on);
    setLook({.dark = on, .large = m_docks.needs().presenting});
}

void LooksFeature::setPresenting(bool on)
{
    m_window.setWindowState(m_window.windowState().setFlag(Qt::WindowFullScreen, on));
    setLook({.dark = theme::look().dark, .large = on});
    m_docks.setNeed(&Docks::Needs::presenting, on);
}

}  // namespace joinlens
