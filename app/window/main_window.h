#pragma once

#include "app/window/features/comparing.h"
#include "app/window/features/connections.h"
#include "app/window/features/counting.h"
#include "app/window/features/editing.h"
#include "app/window/features/explanations.h"
#include "app/window/features/exporting.h"
#include "app/window/features/help.h"
#include "app/window/features/join_hints.h"
#include "app/window/features/join_list.h"
#include "app/window/features/ksqldb.h"
#include "app/window/features/lesson_tables.h"
#include "app/window/features/lessons.h"
#include "app/window/features/looks.h"
#include "app/window/features/model_source.h"
#include "app/window/features/pipeline.h"
#include "app/window/features/plain_pictures.h"
#include "app/window/features/result.h"
#include "app/window/features/row_matching.h"
#include "app/window/features/rows.h"
#include "app/window/features/running.h"
#include "app/window/features/schema.h"
#include "app/window/features/statements.h"
#include "app/window/features/teaching.h"
#include "app/window/features/tree.h"
#include "app/window/server_asking.h"
#include "model/base/ui_thread.h"

#include <QCloseEvent>
#include <QDragEnterEvent>
#include <QDropEvent>
#include <QMainWindow>
#include <QMenu>

#include <optional>

class QToolBar;

namespace joinlens {

/// Holds the features, and puts their actions into menus.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    /// `maxMemory` is the most that running a query may take, in bytes.
    explicit MainWindow(std::optional<std::size_t> maxMemory = {});

    const Docks& docks() const { return m_docks; }
    Document& document() { return m_document; }
    FilesFeature& files() { return m_files; }
    DataFeature& data() { return m_data; }
    ConnectionsFeature& connections() { return m_connections; }
    ExportingFeature& exporting() { return m_exporting; }
    TeachingFeature& teaching() { return m_teaching; }
    LooksFeature& looks() { return m_looks; }

    /// Whether all that is shown is up to date with the document.
    bool isSettled() const { return !m_running.isBusy() && !m_rows.isAboutToFetch() && !LatestTask::anyIsPending(); }

protected:
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    // menus.cpp
    void createMenus();
    void createFileMenu(QToolBar& bar);
    QMenu* createQueryMenu(QToolBar& bar);
    void createLearnMenu(QToolBar& bar);
    void addSourceButtons(QToolBar& bar, QMenu* dialects);
    void finishToolBar(QToolBar& bar);
    /// Takes them out of the menus while a lesson waits for an answer that they would give away.
    Actions withheld(const Actions& actions);

    UiThreadMark m_uiThread;
    Docks m_docks;
    SqlEditor* m_editor;
    Document m_document;
    Selection m_selection;
    ServerAsking m_asking;
    Workbench m_bench;

    // Within an area, their pages stand in this order.
    EditingFeature m_editing;
    TreeFeature m_tree;
    PlainPicturesFeature m_pictures;
    ExplanationsFeature m_explanations;
    RowsFeature m_rows;
    ResultFeature m_result;
    KsqldbFeature m_ksqldb;
    PipelineFeature m_pipeline;
    DataFeature m_data;
    ConnectionsFeature m_connections;
    StatementsFeature m_statements;
    SchemaFeature m_schema;
    JoinListFeature m_joinList;
    JoinHintsFeature m_joinHints;
    KylinFeature m_kylin;
    RowMatchingFeature m_matching;
    FilesFeature m_files;
    ProjectFeature m_project;
    ModelSourceFeature m_modelSource;
    LessonsFeature m_lessons;
    LessonTablesFeature m_lessonTables;
    TeachingFeature m_teaching;
    ComparingFeature m_comparing;
    ExportingFeature m_exporting;
    LooksFeature m_looks;
    HelpFeature m_help;
    RunningFeature m_running;
    CountingFeature m_counting;
};

}  // namespace joinlens
