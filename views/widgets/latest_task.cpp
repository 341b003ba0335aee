#include "views/widgets/latest_task.h"

#include "model/base/limits.h"

#include <QCoreApplication>
#include <QThreadPool>

namespace joinlens {

namespace {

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

void configureForAnalysis(QThreadPool& pool)
{
    pool.setStackSize(analysisStackBytes);
}

// The pool's own lock orders the hand-over too, but inside Qt, where ThreadSanitizer cannot see it.
void startIn(QThreadPool& pool, std::function<void()> work)
{
    static std::atomic<unsigned> handOvers;
    std::function<void()> task = [work = std::move(work)] {
        handOvers.load(std::memory_order_acquire);
        work();
    };
    handOvers.fetch_add(1, std::memory_order_release);
    pool.start(std::move(task));
}

void LatestTask::cancel()
{
    if (m_progress)
        m_progress->cancel();
}

void LatestTask::launch(std::function<std::function<void()>(const Progress&)> work,
                        std::function<void(const std::string&)> failed)
{
    cancel();
    m_progress = std::make_shared<Progress>();
    startIn(sharedPool(), [progress = m_progress, work = std::move(work), failed = std::move(failed)] {
        std::function<void()> deliver;
        try {
            deliver = work(*progress);
        } catch (const std::exception& error) {
            if (failed)
                deliver = [failed, message = std::string(error.what())] { failed(message); };
        }
        if (!deliver || progress->cancelled())
            return;
        QMetaObject::invokeMethod(
            QCoreApplication::instance(),
            [progress, deliver] {
                if (!progress->cancelled())
                    deliver();
            },
            Qt::QueuedConnection);
    });
}

}  // namespace joinlens
