#pragma once

#include "model/session/session.h"

#include <QObject>
#include <QThreadPool>

namespace joinlens {

/// Turns requests into reports on its own thread. A newer request cancels an older one, whose reports are dropped.
class Worker : public QObject {
    Q_OBJECT

public:
    Worker();
    ~Worker() override;

    void submit(Request request);
    /// Stops the work, and also any reading of files, which a mere edit lets run on.
    void cancel();
    bool isBusy() const { return m_busy; }

signals:
    /// First the analysis, then the evaluation, and then that again with previews of its fixes.
    void reportReady(const joinlens::SharedReport& report);
    void activityChanged(const QString& activity);
    void failed(const QString& message);
    void finished();
    /// By the user. `finished` follows.
    void cancelled();

private:
    void work(const Request& request, const std::shared_ptr<Progress>& progress, const Progress& loading);
    /// Runs on the UI thread, unless the work was cancelled by then.
    void post(const std::shared_ptr<Progress>& progress, std::function<void()> action);
    std::shared_ptr<Progress> newProgress();

    Session m_session;  // Only the pool's one thread touches it.
    QThreadPool m_pool;
    std::shared_ptr<Progress> m_progress;
    std::shared_ptr<Progress> m_loading;
    std::vector<DataFile> m_files;
    bool m_busy = false;
};

}  // namespace joinlens
