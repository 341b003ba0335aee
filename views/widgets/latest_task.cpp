#include "views/widgets/latest_task.h"

#include "views/widgets/threads.h"

#include <QCoreApplication>
#include <QThreadPool>

#include <utility>

namespace joinlens {

namespace {

int pendingTasks = 0;  // Only the UI thread touches it.

// The application owns it, and so waits for its threads before it goes.
QThreadPool& sharedPool()
{
    static QThreadPool* const pool = [] {
        auto* made = new QThreadPool(QCoreApplication::instance());
        configureForAnalysis(*made);
        return made;
    }();
    return *pool;
}

}  // namespace

bool LatestTask::anyIsPending()
{
    return pendingTasks > 0;
}

void LatestTask::setPending(bool pending)
{
    if (std::exchange(m_pending, pending) != pending)
        pendingTasks += pending ? 1 : -1;
}

void LatestTask::cancel()
{
    if (m_progress)
        m_progress->cancel();
    setPending(false);
}

std::shared_ptr<Progress> LatestTask::newProgress() const
{
    if (!m_listener)
        return std::make_shared<Progress>();
    const auto self = std::make_shared<std::weak_ptr<Progress>>();
    auto progress = std::make_shared<Progress>([self, listener = m_listener](const std::string& activity) {
        postTo(*QCoreApplication::instance(), [reporting = self->lock(), listener, activity] {
            if (!reporting->cancelled())
                listener(activity);
        });
    });
    *self = progress;
    return progress;
}

void LatestTask::launch(std::function<std::function<void()>(const Progress&)> work,
                        std::function<void(const std::string&)> failed)
{
    cancel();
    m_progress = newProgress();
    setPending(true);
    startIn(sharedPool(), [this, progress = m_progress, work = std::move(work), failed = std::move(failed)] {
        std::function<void()> deliver;
        try {
            deliver = work(*progress);
        } catch (const std::exception& error) {
            if (failed)
                deliver = [failed, message = std::string(error.what())] { failed(message); };
        }
        if (progress->cancelled())
            return;
        postTo(*QCoreApplication::instance(), [this, progress, deliver] {
            // Destroying the task cancels it, so if it is not cancelled it still lives.
            if (progress->cancelled())
                return;
            setPending(false);
            if (deliver)
                deliver();
        });
    });
}

}  // namespace joinlens
