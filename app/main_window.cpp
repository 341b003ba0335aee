#include "app/main_window.h"

#include "app/status_line.h"
#include "views/editor/sql_editor.h"
#include "views/panels/model_panel.h"
#include "views/panels/sources_panel.h"
#include "views/panels/tabbed_panel.h"

#include <QCloseEvent>
#include <QDockWidget>
#include <QMimeData>
#include <QScreen>
#include <QSettings>
#include <QToolButton>

namespace joinlens {

MainWindow::MainWindow()
    : m_panels(*this), m_document(*m_panels.editor), m_presenter(m_panels),
      m_replays(m_panels, m_presenter, m_document), m_models(m_panels, m_presenter, m_document),
      m_files(*this, m_document, m_presenter, m_panels), m_status(new StatusLine(m_worker))
{
    setAcceptDrops(true);
    setStatusBar(m_status);
    createMenus();
    connectParts();
    const QSettings settings;
    if (!restoreGeometry(settings.value("geometry").toByteArray()))
        resize(QSize(1440, 900).boundedTo(screen()->availableSize()));
    if (!restoreState(settings.value("panels").toByteArray()))
        m_panels.arrange(*this);
    m_panels.modelDock->hide();
    m_panels.editor->setFocus();
    m_document.replaceWith({});
}

// The panels outlive the members, and must not call into them.
MainWindow::~MainWindow()
{
    m_panels.editor->disconnect();
}

void MainWindow::connectParts()
{
    // Several changes in one turn of the event loop make one request.
    m_submitting.setSingleShot(true);
    m_awaitingRows.setSingleShot(true);
    m_awaitingRows.setInterval(120);
    connect(&m_submitting, &QTimer::timeout, this, &MainWindow::submit);
    connect(&m_awaitingRows, &QTimer::timeout, this, [this] { present(std::exchange(m_analysis, nullptr)); });
    connect(&m_document, &Document::changed, this, [this] {
        m_presenter.textChanged();
        m_awaitingRows.stop();
        m_submitting.start();
    });
    connect(&m_document, &Document::replaced, this, [this] {
        m_presenter.reset();
        m_panels.showFirstPages();
    });
    connect(&m_document, &Document::titleChanged, this, &MainWindow::updateTitle);
    connect(&m_worker, &Worker::reportReady, this, &MainWindow::receive);
    connect(&m_presenter, &Presenter::evaluationNeeded, &m_submitting, qOverload<>(&QTimer::start));
    connect(&m_presenter, &Presenter::summaryChanged, m_status, &StatusLine::setSummary);
    connect(&m_presenter, &Presenter::message, m_status, &StatusLine::say);
    connect(&m_files, &FileActions::message, m_status, &StatusLine::say);
    connect(m_panels.editor, &QsciScintilla::cursorPositionChanged, this,
            [this] { m_status->setPlace(m_panels.editor->cursorPlace()); });
    connect(m_panels.models, &ModelPanel::filesRequested, &m_files, &FileActions::chooseModels);
    connect(m_panels.sources, &SourcesPanel::removalRequested, &m_document, &Document::removeFile);
    connect(m_panels.sources, &SourcesPanel::optionsRequested, &m_files, &FileActions::editOptions);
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
    if (m_submitting.isActive())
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
        dialect == Dialect::Kylin || !report->models->empty() || !m_document.options().models.empty();
    if (std::exchange(m_modelsWanted, modelsWanted) != modelsWanted)
        m_panels.showModels(*this, modelsWanted);
    m_dialectButton->setText(
        QString("Dialect: %1  ▾").arg(std::array{"Standard", "ksqlDB", "Kylin"}.at(static_cast<std::size_t>(dialect))));
    m_presenter.setReport(report);
    m_files.askAboutAmbiguousFiles(*report);
}

void MainWindow::updateTitle()
{
    m_panels.editorTabs->setPageTitle(m_panels.editor, qs(shortened(m_document.title().toStdString(), 40))
                                                           + (m_document.isModified() ? " •" : ""));
    setWindowTitle(m_document.title() + "[*] – JoinLens");
    setWindowModified(m_document.isModified());
}

void MainWindow::closeEvent(QCloseEvent* event)
{
    event->setAccepted(m_files.mayDiscard());
    if (!event->isAccepted())
        return;
    QSettings settings;
    settings.setValue("geometry", saveGeometry());
    settings.setValue("panels", saveState());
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
