#include "app/window/features/looks.h"

#include "views/widgets/picture_view.h"
#include "views/widgets/tables/grid_view.h"

#include <QAction>
#include <QApplication>
#include <QDockWidget>
#include <QEvent>
#include <QHeaderView>
#include <QKeySequence>
#include <QLayout>
#include <QSettings>
#include <QTableView>
#include <QToolButton>
#include <QtMath>

#include <array>

namespace joinlens {

namespace {

constexpr double zoomStep = 1.25;

// What a page of the result can give up and still show its first rows. Negative if it lacks height.
int spareHeightOf(const QWidget* page)
{
    constexpr int mostRows = 4;
    const auto* table = page->findChild<QTableView*>();
    if (!table || !table->isVisible())
        return page->height();
    const int rows = std::min(table->model()->rowCount(), mostRows);
    return table->viewport()->height() - rows * table->verticalHeader()->defaultSectionSize();
}

}  // namespace

LooksFeature::LooksFeature(const Workbench& bench) : Feature(bench)
{
    TabbedPanel& diagrams = m_docks[Area::Diagram];
    const std::array zoomButtons{
        diagrams.addButton("−", "Zoom out", [this] { zoomOut(); }),
        diagrams.addButton("+", "Zoom in", [this] { zoomIn(); }),
        diagrams.addButton("Fit", "Fit the whole diagram", [this] { fit(); }),
    };
    for (QToolButton* button : zoomButtons)
        connect(&diagrams, &TabbedPanel::pageChanged, button,
                [this, button] { button->setVisible(m_docks.showsPicture()); });
    diagrams.addButton("⤢", "Give the diagram the whole window (F12)", [this] { toggleDiagramOnly(); });

    m_fitting.setSingleShot(true);
    connect(&m_fitting, &QTimer::timeout, this, &LooksFeature::fitQuery);
    connect(&m_selection, &Selection::queryShown, &m_fitting, qOverload<>(&QTimer::start));
    connect(&m_docks, &Docks::needsChanged, &m_fitting, qOverload<>(&QTimer::start));
    connect(&m_fitting, &QTimer::timeout, this, &LooksFeature::fitPicture);
    for (const PictureView* view : diagrams.findChildren<PictureView*>())
        connect(view, &PictureView::pictureChanged, this, &LooksFeature::fitPicture, Qt::QueuedConnection);
    for (const GridView* grid : m_docks[Area::Result].findChildren<GridView*>())
        connect(grid, &GridView::gridChanged, this, &LooksFeature::fitPicture, Qt::QueuedConnection);
    connect(&m_docks[Area::Result], &TabbedPanel::pageChanged, this, &LooksFeature::fitPicture, Qt::QueuedConnection);
    m_window.installEventFilter(this);
    m_editor.installEventFilter(this);
}

bool LooksFeature::eventFilter(QObject* watched, QEvent* event)
{
    if (!m_docks.needs().presenting)
        return false;
    // The window fills the screen only some time after it was told to.
    if (watched == &m_window && event->type() == QEvent::Resize) {
        QTimer::singleShot(0, this, [this] {
            m_docks.arrange();
            m_fitting.start();
        });
    }
    // An editor that is shown again scrolls to its cursor a moment later, so the fitting must come after that.
    if (watched == &m_editor && event->type() == QEvent::Show)
        QTimer::singleShot(0, &m_fitting, qOverload<>(&QTimer::start));
    return false;
}

// The picture takes height from the result, but leaves it a few rows for as long as its own type stays the largest.
void LooksFeature::fitPicture()
{
    if (!m_docks.needs().presenting)
        return;
    m_window.layout()->activate();
    const PictureView& view = m_docks.currentPicture();
    if (!view.isVisible())
        return;
    const auto lackAt = [&view](double zoom) { return qCeil(view.picture().size.height() * zoom) - view.height(); };
    const double leastZoom = 1.0 * QApplication::font().pixelSize() / theme::font(TextStyle::Small).pixelSize();
    const int spare = spareHeightOf(m_docks[Area::Result].currentPage());
    m_docks.heightenDiagram(
        std::min(std::max(lackAt(theme::look().pictureScale()), 0), std::max(spare, lackAt(leastZoom))));
}

// In a presentation the editor is as high as the query. A long one gets smaller type, as far as that can be read.
void LooksFeature::fitQuery()
{
    constexpr int mostPointsLess = 4;
    if (!m_docks.needs().presenting || !m_editor.isVisible() || !m_selection.shownQuery()
        || !m_selection.rangesAreValid())
        return;
    const auto ask = [this](unsigned message, int value) {
        return static_cast<int>(m_editor.SendScintilla(message, value));
    };
    const SourceRange range = m_selection.shownQuery()->statement->range;
    const int first = ask(SqlEditor::SCI_LINEFROMPOSITION, range.begin);
    const int last = ask(SqlEditor::SCI_LINEFROMPOSITION, range.end);
    const auto neededHeight = [&] {
        ask(SqlEditor::SCI_ENSUREVISIBLE, last);  // Wraps what is still to be wrapped.
        int lines = 1;                            // For the empty one at the script's end.
        for (int line = first; line <= last; ++line)
            lines += ask(SqlEditor::SCI_WRAPCOUNT, line);
        return lines * m_editor.textHeight(first) + 2;
    };
    m_window.layout()->activate();
    const int room = m_docks.roomForEditor();
    m_editor.zoomTo(0);
    for (int less = 1; less <= mostPointsLess && neededHeight() > room; ++less)
        m_editor.zoomTo(-less);
    const int height = neededHeight();
    m_docks.setEditorHeight(std::min(height, room));
    if (height <= room)
        m_editor.setFirstVisibleLine(ask(SqlEditor::SCI_VISIBLEFROMDOCLINE, first));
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
    say("");  // The status line would show its summary on top of a message.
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
    m_editor.zoomTo(0);
    m_docks.setNeed(&Docks::Needs::presenting, on);
}

}  // namespace joinlens
