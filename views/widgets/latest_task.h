#pragma once

#include "model/base/progress.h"

#include <functional>
#include <memory>

namespace joinlens {

/// Runs work off the UI thread. Starting more, or destroying this, cancels it and drops its result.
class LatestTask {
public:
    LatestTask() = default;
    ~LatestTask() { cancel(); }
    LatestTask(const LatestTask&) = delete;
    LatestTask& operator=(const LatestTask&) = delete;

    /// `done` gets the work's result on the UI thread; `failed` gets the message of an exception.
    template <typename Work, typename Done>
    void start(Work work, Done done, std::function<void(const std::string&)> failed = {})
    {
        launch(
            [work, done](const Progress& progress) -> std::function<void()> {
                return [done, result = work(progress)] { done(result); };
            },
            std::move(failed));
    }
    /// It hears on the UI thread what the latest work reports of its progress.
    void setListener(Progress::Listener listener) { m_listener = std::move(listener); }
    void cancel();
    /// Whether its result is still to come.
    bool isPending() const { return m_pending; }
    static bool anyIsPending();

private:
    void launch(std::function<std::function<void()>(const Progress&)> work,
                std::function<void(const std::string&)> failed);

    void setPending(bool pending);
    std::shared_ptr<Progress> newProgress() const;

    Progress::Listener m_listener;
    std::shared_ptr<Progress> m_progress;
    bool m_pending = false;
};

}  // namespace joinlens
