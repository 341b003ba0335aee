#include "app/window/main_window.h"

#include "views/widgets/panels/sources_panel.h"

#include <QCloseEvent>
#include <QDragEnterEvent>
#include <QDropEvent>
#include <QMimeData>
#include <QUrl>

#include <algorithm>

namespace joinlens {

MainWindow::MainWindow(std::optional<std::size_t> maxMemory)
    : m_docks(*this), m_editor(new SqlEditor), m_document(*m_editor),
      m_selection(*m_editor), m_bench{*this, m_docks, *m_editor, m_document, m_selection}, m_editing(m_bench),
      m_tree(m_bench), m_pictures(m_bench), m_explanations(m_bench), m_rows(m_bench), m_result(m_bench),
      m_ksqldb(m_bench), m_pipeline(m_bench, m_ksqldb), m_data(m_bench), m_connections(m_bench, m_asking),
      m_statements(m_bench), m_schema(m_bench, m_data.sources().schema()), m_joinList(m_bench),
      m_joinHints(m_bench, m_data.sources()), m_kylin(m_bench, m_data), m_matching(m_bench), m_files(m_bench, m_data),
      m_project(m_bench, m_files, maxMemory), m_modelSource(m_bench, m_project), m_lessons(m_bench, m_files),
      m_lessonTables(m_bench), m_teaching(m_bench, m_lessons), m_comparing(m_bench, maxMemory),
      m_exporting(m_bench, m_files, m_kylin, m_pipeline), m_looks(m_bench), m_help(m_bench),
      m_running(
          m_bench, m_asking,
          [this](Request& request) {
              request.openTables = m_data.openTables();
              m_schema.addWishes(request);
          },
          maxMemory),
      m_counting(m_bench, m_asking, m_running)
{
    connect(&m_data, &DataFeature::noticesRequested, &m_explanations, &ExplanationsFeature::revealFindings);
    connect(&m_explanations, &ExplanationsFeature::fileOptionsRequested, &m_data, &DataFeature::editOptions);
    connect(&m_files, &FilesFeature::recovered, &m_running, &RunningFeature::holdRecoveredWork);
    connect(&m_files, &FilesFeature::recovered, &m_asking, &ServerAsking::distrustAll);
    connect(&m_files, &FilesFeature::workspaceOpened, &m_asking, &ServerAsking::distrustAll);
    connect(&m_data, &DataFeature::databaseOffered, &m_connections, &ConnectionsFeature::offerFile);
    connect(&m_explanations, &ExplanationsFeature::previewsRequested, &m_counting, &CountingFeature::askToPreviewFixes);

    setAcceptDrops(true);
    createMenus();
    m_docks.restore();
    m_editor->setFocus();
    m_document.replaceWith({});
}

void MainWindow::closeEvent(QCloseEvent* event)
{
    event->setAccepted(m_files.mayDiscard());
    if (!event->isAccepted())
        return;
    m_docks.save();
    m_running.cancel();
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
