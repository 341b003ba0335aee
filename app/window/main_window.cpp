#include "app/window/main_window.h"

#include "app/window/status_line.h"
#include "views/widgets/dialogs/export_dialog.h"
#include "views/widgets/dialogs/lesson_gallery.h"
#include "views/widgets/editor/sql_editor.h"
#include "views/widgets/panels/findings_panel.h"
#include "views/widgets/panels/model_panel.h"
#include "views/widgets/panels/sources_panel.h"
#include "views/widgets/panels/tabbed_panel.h"
#include "views/widgets/picture_view.h"
#include "views/widgets/stepped_view.h"

#include <QCloseEvent>
#include <QDockWidget>
#include <QMimeData>
#include <QScreen>
#include <QSettings>
#include <QToolBar>
#include <QToolButton>

namespace joinlens {

MainWindow::MainWindow()
    : m_panels(*this), m_document(*m_panels.editor), m_presenter(m_panels),
      m_replays(m_panels, m_presenter, m_document), m_models(m_panels, m_presenter, m_document),
      m_matching(m_panels, m_presenter), m_lessons(m_panels, m_presenter, m_document),
      m_nodes(m_panels, m_presenter, m_document), m_data(*this, m_document, m_presenter, m_panels),
      m_files(*this, m_document, m_data, m_panels), m_scheduler(m_worker, *m_panels.diagramTabs),
      m_status(new StatusLine(m_worker))
{
    setAcceptDrops(true);
    setStatusBar(m_status);
    createMenus();
    connectParts();
    constexpr QSize roomForFrame(4, 40);
    const QSettings settings;
    if (!restoreGeometry(settings.value("geometry").toByteArray()))
        resize(QSize(1440, 900).boundedTo(screen()->availableSize() - roomForFrame));
    if (!restoreState(settings.value("panels").toByteArray()))
        m_panels.arrange(*this, {});
    m_panels.adapt(*this, {}, {});
    m_panels.editor->setFocus();
    m_document.replaceWith({});
}

// The panels outlive the members, and must not call into them. Each receiver is named, since Qt's style sheets must
// still hear that a widget is destroyed.
MainWindow::~MainWindow()
{
    const std::initializer_list<const QObject*> receivers = {this,      &m_document, &m_presenter, &m_replays,
                                                             &m_models, &m_matching, &m_lessons,   &m_nodes};
    for (QWidget* view : findChildren<QWidget*>()) {
        for (const QObject* receiver : receivers)
            view->disconnect(receiver);
    }
}

void MainWindow::connectParts()
{
    m_awaitingRows.setSingleShot(true);
    m_awaitingRows.setInterval(120);
    connect(&m_scheduler, &Scheduler::due, this, &MainWindow::submit);
    connect(&m_scheduler, &Scheduler::message, m_status, &StatusLine::say);
    connect(&m_document, &Document::dataChanged, &m_scheduler, &Scheduler::refreshData);
    connect(&m_files, &FileActions::recovered, this, [this] {
        m_scheduler.holdRecoveredWork();
        m_worker.cancel();
        m_presenter.clear();
    });
    connect(&m_awaitingRows, &QTimer::timeout, this, [this] { present(std::exchange(m_analysis, nullptr)); });
    connect(&m_document, &Document::changed, this, [this] {
        m_presenter.textChanged();
        m_awaitingRows.stop();
        m_scheduler.request();
    });
    connect(&m_document, &Document::replaced, this, [this] {
        m_presenter.reset();
        m_panels.showFirstPages();
        m_scheduler.release();
    });
    connect(&m_document, &Document::titleChanged, this, &MainWindow::updateTitle);
    connect(&m_worker, &Worker::reportReady, this, &MainWindow::receive);
    connect(&m_presenter, &Presenter::evaluationNeeded, &m_scheduler, &Scheduler::request);
    connect(&m_presenter, &Presenter::summaryChanged, m_status, &StatusLine::setSummary);
    connect(&m_presenter, &Presenter::message, m_status, &StatusLine::say);
    connect(&m_files, &FileActions::message, m_status, &StatusLine::say);
    connect(&m_data, &DataActions::message, m_status, &StatusLine::say);
    connect(m_panels.editor, &QsciScintilla::cursorPositionChanged, this,
            [this] { m_status->setPlace(m_panels.editor->cursorPlace()); });
    connect(&m_lessons, &LessonPresenter::galleryRequested, this, &MainWindow::showLessons);
    connect(&m_lessons, &LessonPresenter::lessonChanged, this, [this] {
        setNeeds({m_needs.models, m_document.lesson() != nullptr, m_needs.presenting});
    });
    connect(m_panels.sources, &SourcesPanel::locateRequested, &m_data, &DataActions::locate);
    connect(m_panels.models, &ModelPanel::locateRequested, &m_data, &DataActions::locate);
    connect(m_panels.models, &ModelPanel::filesRequested, &m_data, &DataActions::chooseModels);
    connect(m_panels.sources, &SourcesPanel::removalRequested, &m_document, &Document::removeFile);
    connect(m_panels.findings, &FindingsPanel::optionsRequested, &m_data, &DataActions::editOptions);
    connect(m_panels.sources, &SourcesPanel::optionsRequested, &m_data, &DataActions::editOptions);
}

void MainWindow::submit()
{
    Request request = m_document.request();
    request.focus = m_panels.editor->cursorOffset();
    request.openTables = m_panels.sources->openTables();
    request.replaying = true;
    m_worker.submit(std::move(request));
    m_status->workStarted();
}

// Showing the analysis at once would make the counts blink out at each keystroke.
void MainWindow::receive(const SharedReport& report)
{
    if (m_scheduler.isAboutToRun())
        return;
    m_analysis = report->evaluated ? nullptr : report;
    if (!report->evaluated) {
        m_awaitingRows.start();
        return;
    }
    m_awaitingRows.stop();
    present(report);
}

void MainWindow::present(const SharedReport& report)
{
    const Dialect dialect = report->script->dialect;
    const bool modelsWanted =
        dialect == kylinDialect() || !report->models->empty() || !m_document.options().models.empty();
    setNeeds({modelsWanted, m_needs.lesson, m_needs.presenting});
    m_dialectButton->setText("Dialect: " + qs(dialect->title) + "  ▾");
    m_presenter.setReport(report);
    m_data.showProblems(*report);
}

void MainWindow::setNeeds(Panels::Needs needs)
{
    const Panels::Needs before = std::exchange(m_needs, needs);
    if (before == needs)
        return;
    if (!needs.lesson && !needs.presenting && !m_ownLayout.isEmpty())
        restoreState(std::exchange(m_ownLayout, {}));
    else if ((needs.lesson || needs.presenting) && m_ownLayout.isEmpty())
        m_ownLayout = saveState();
    m_panels.adapt(*this, before, needs);
    findChild<QToolBar*>()->setVisible(!needs.presenting);
    // A class cannot scroll sideways.
    m_panels.editor->setWrapMode(needs.lesson || needs.presenting ? QsciScintilla::WrapWord : QsciScintilla::WrapNone);
}

void MainWindow::setLook(theme::Look look)
{
    theme::apply(look);
    m_presenter.refresh();
    m_lessons.showStep();
    for (PictureView* view : findChildren<PictureView*>())
        view->resetView();
}

void MainWindow::setDark(bool on)
{
    QSettings().setValue("dark", on);
    setLook({on, m_needs.presenting});
}

void MainWindow::setPresenting(bool on)
{
    setWindowState(windowState().setFlag(Qt::WindowFullScreen, on));
    setLook({theme::look().dark, on});
    setNeeds({m_needs.models, m_needs.lesson, on});
}

// The editor keeps Tab for itself, so the keyboard needs another way from panel to panel.
void MainWindow::focusNextPanel(int step)
{
    std::vector<TabbedPanel*> shown;
    for (QWidget* place : std::initializer_list<QWidget*>{
             m_panels.editorDock, m_panels.sourcesDock, centralWidget(), m_panels.lessonDock, m_panels.explanationDock,
             m_panels.modelDock, m_panels.detailDock, m_panels.resultDock}) {
        auto* panel = place == centralWidget() ? m_panels.diagramTabs : place->findChild<TabbedPanel*>();
        if (panel->currentPage()->isVisible())
            shown.push_back(panel);
    }
    if (shown.empty())
        return;
    const auto current =
        std::ranges::find_if(shown, [](const TabbedPanel* panel) { return panel->holdsFocus(); }) - shown.begin();
    setAttribute(Qt::WA_KeyboardFocusChange);
    shown[(current + std::ssize(shown) + step) % std::ssize(shown)]->currentPage()->setFocus(Qt::TabFocusReason);
}

void MainWindow::showLessons()
{
    auto* gallery = new LessonGallery(this);
    connect(gallery, &LessonGallery::lessonChosen, &m_files, &FileActions::open);
    gallery->open();
}

void MainWindow::exportDiagram()
{
    if (!m_presenter.shownQuery()) {
        m_status->say("There is no diagram to export yet.");
        return;
    }
    const std::array<QWidget*, 6> pages{m_panels.tree,   m_panels.graph,    m_panels.matching,
                                        m_panels.totals, m_panels.timeline, m_panels.match};
    auto* dialog = new ExportDialog(
        {m_presenter.shownReport(), m_presenter.shownQuery().get(), m_presenter.shownJoin(), m_models.chosenMatch(),
         m_presenter.treeOptions(), m_document.pins()},
        static_cast<PictureKind>(std::ranges::find(pages, m_panels.diagramTabs->currentPage()) - pages.begin()),
        m_document.lesson() ? qs(m_document.lesson()->title) : "", m_files.suggestedPath(), this);
    connect(dialog, &ExportDialog::exported, m_status, &StatusLine::say);
    dialog->open();
}

void MainWindow::updateTitle()
{
    const bool modified = m_document.isModified();
    m_panels.editorTabs->setPageTitle(m_panels.editor,
                                      qs(shortened(m_document.title().toStdString(), 40)) + (modified ? " •" : ""));
    setWindowTitle(m_document.title() + "[*] – JoinLens");
    setWindowModified(modified);
}

void MainWindow::closeEvent(QCloseEvent* event)
{
    event->setAccepted(m_files.mayDiscard());
    if (!event->isAccepted())
        return;
    QSettings settings;
    if (!m_needs.presenting)
        settings.setValue("geometry", saveGeometry());
    settings.setValue("panels", m_ownLayout.isEmpty() ? saveState() : m_ownLayout);
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event)
{
    if (std::ranges::any_of(event->mimeData()->urls(), &QUrl::isLocalFile))
        event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event)
{
    QStringList paths;
    for (const QUrl& url : event->mimeData()->urls()) {
        if (url.isLocalFile())
            paths << url.toLocalFile();
    }
    // Never a move: the files must stay where they are.
    event->setDropAction(Qt::CopyAction);
    event->accept();
    m_files.drop(paths);
}

}  // namespace joinlens
