#pragma once

#include "app/window/file_actions.h"
#include "app/window/lesson_presenter.h"
#include "app/window/matching_presenter.h"
#include "app/window/model_presenter.h"
#include "app/window/node_actions.h"
#include "app/window/replay_presenter.h"
#include "app/window/scheduler.h"

#include <QMainWindow>

class QToolButton;

namespace joinlens {

class StatusLine;

/// Wires the document, the worker and the panels together.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    MainWindow();
    ~MainWindow() override;

    Document& document() { return m_document; }
    const Panels& panels() const { return m_panels; }
    FileActions& files() { return m_files; }
    DataActions& dataActions() { return m_data; }
    void exportDiagram();
    void showLessons();
    /// Large type, and only the panels in use.
    void setPresenting(bool on);
    void setDark(bool on);
    /// Whether all that is shown is up to date with the document.
    bool isSettled() const { return !m_scheduler.isAboutToRun() && !m_worker.isBusy(); }

protected:
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    // menus.cpp
    void createMenus();
    void createFileMenu(QToolBar& bar);
    void createEditMenu();
    QMenu* createQueryMenu(QToolBar& bar);
    QMenu* createLearnMenu(QToolBar& bar);
    void createViewMenu();

    QMenu* createDialectMenu();
    void compareQueries();
    void askForRowLimit();

    void connectParts();
    void submit();
    void receive(const SharedReport& report);
    void present(const SharedReport& report);
    void updateTitle();
    void setNeeds(Panels::Needs needs);
    void setLook(theme::Look look);
    void focusNextPanel(int step);

    Panels m_panels;
    Document m_document;
    Worker m_worker;
    Presenter m_presenter;
    ReplayPresenter m_replays;
    ModelPresenter m_models;
    MatchingPresenter m_matching;
    LessonPresenter m_lessons;
    NodeActions m_nodes;
    DataActions m_data;
    FileActions m_files;
    Scheduler m_scheduler;
    StatusLine* m_status;
    QToolButton* m_dialectButton = nullptr;

    QTimer m_awaitingRows;
    SharedReport m_analysis;  // Held back for a moment, in case its rows are about to follow.
    Panels::Needs m_needs;
    QByteArray m_ownLayout;  // The user's, while a lesson or a presentation has its own.
};

}  // namespace joinlens
