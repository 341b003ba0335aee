#include "views/widgets/threads.h"

#include "model/base/limits.h"

#include <QObject>
#include <QThreadPool>

#include <mutex>
#include <utility>

namespace joinlens {

namespace {

// Qt's own locks order a hand-over too, but inside Qt, where ThreadSanitizer cannot see them.
std::mutex handOver;

void awaitHandOver()
{
    const std::scoped_lock lock(handOver);
}

}  // namespace

void configureForAnalysis(QThreadPool& pool)
{
    pool.setStackSize(analysisStackBytes);
}

void startIn(QThreadPool& pool, std::function<void()> work)
{
    const std::scoped_lock lock(handOver);
    pool.start([work = std::move(work)] {
        awaitHandOver();
        work();
    });
}

void postTo(QObject& receiver, std::function<void()> action)
{
    const std::scoped_lock lock(handOver);
    QMetaObject::invokeMethod(
        &receiver,
        [action = std::move(action)] {
            awaitHandOver();
            action();
        },
        Qt::QueuedConnection);
}

}  // namespace joinlens
