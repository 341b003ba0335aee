#pragma once

#include "app/window/feature.h"
#include "app/window/scheduler.h"
#include "app/window/worker.h"

#include <QTimer>

#include <functional>
#include <optional>
#include <string>
#include <vector>

class QMenu;

namespace joinlens {

class StatusLine;

/// Has the document worked out whenever it changes, and hands the reports to the selection.
class RunningFeature : public Feature {
public:
    using OpenTables = std::function<std::vector<std::string>()>;

    RunningFeature(const Workbench& bench, OpenTables openTables, std::optional<std::size_t> maxMemory);

    QMenu* dialectMenu();
    Actions runActions();
    /// Nothing runs until the user says so, since recovered work may be what ended the program.
    void holdRecoveredWork();
    bool isBusy() const { return m_scheduler.isAboutToRun() || m_worker.isBusy(); }

private:
    void connectStatusLine();
    void addDialectOffer();
    void setDialect(std::optional<Dialect> dialect);
    void submit();
    void receive(const SharedReport& report);
    void askForRowLimit();

    OpenTables m_openTables;
    std::optional<std::size_t> m_maxMemory;
    Worker m_worker;
    Scheduler m_scheduler;
    StatusLine* m_status;
    QTimer m_awaitingRows;
    SharedReport m_analysis;  // Held back for a moment, in case its rows are about to follow.
};

}  // namespace joinlens
