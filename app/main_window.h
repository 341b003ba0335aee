#pragma once

#include "app/file_actions.h"
#include "app/model_presenter.h"
#include "app/replay_presenter.h"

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
    /// Whether all that is shown is up to date with the document.
    bool isSettled() const { return !m_submitting.isActive() && !m_worker.isBusy(); }

protected:
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    // menus.cpp
    void createMenus();
    void createEditMenu();
    void createViewMenu();
    QMenu* createExamplesMenu();
    QMenu* createDialectMenu();
    void compareQueries();
    void askForRowLimit();

    void connectParts();
    void submit();
    void receive(const SharedReport& report);
    void present(const SharedReport& report);
    void updateTitle();

    Panels m_panels;
    Document m_document;
    Worker m_worker;
    Presenter m_presenter;
    ReplayPresenter m_replays;
    ModelPresenter m_models;
    FileActions m_files;
    StatusLine* m_status;
    QToolButton* m_dialectButton = nullptr;
    QTimer m_submitting;
    QTimer m_awaitingRows;
    SharedReport m_analysis;  // Held back for a moment, in case its rows are about to follow.
    std::optional<bool> m_modelsWanted;
};

}  // namespace joinlens
