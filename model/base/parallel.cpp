#include "model/base/parallel.h"

#include "model/base/limits.h"
#include "model/base/memory_budget.h"

#include <QThreadPool>

#include <algorithm>
#include <condition_variable>
#include <exception>
#include <mutex>

namespace joinlens {

namespace {

constexpr std::size_t rowsPerRange = 32768;

/// The cores beside the one that asks for them.
class SpareCores : public QThreadPool {
public:
    SpareCores()
    {
        setMaxThreadCount(std::max(QThread::idealThreadCount() - 1, 1));
        setStackSize(analysisStackBytes);
    }
};

Q_GLOBAL_STATIC(SpareCores, spareCores)

// Its lock is the standard library's, since ThreadSanitizer cannot see those inside Qt.
class SharedJob {
public:
    SharedJob(std::size_t count, const Progress& progress, const std::function<void(std::size_t)>& work)
        : m_count(count), m_progress(progress), m_work(work)
    {
    }

    void run()
    {
        std::unique_lock lock(m_lock);
        takeParts(lock);
        if (m_helpers > 0) {
            // This thread's core is free meanwhile, for a job that a helper has begun within its part.
            spareCores->releaseThread();
            m_helperLeft.wait(lock, [this] { return m_helpers == 0; });
            spareCores->reserveThread();
        }
        if (m_failure)
            std::rethrow_exception(m_failure);
    }

private:
    void takeParts(std::unique_lock<std::mutex>& lock)
    {
        while (m_next < m_count && !m_failure) {
            const std::size_t part = m_next++;
            if (m_next < m_count && spareCores->tryStart([this] { help(); }))
                ++m_helpers;
            lock.unlock();
            const std::exception_ptr failure = attempt(part);
            lock.lock();
            if (failure && (!m_failure || part < m_failedPart)) {
                m_failure = failure;
                m_failedPart = part;
            }
        }
    }

    std::exception_ptr attempt(std::size_t part) const
    {
        try {
            m_progress.check();
            m_work(part);
            return nullptr;
        } catch (...) {
            return std::current_exception();
        }
    }

    void help()
    {
        std::unique_lock lock(m_lock);
        const MemoryBudget::Loan loan(m_budget);
        const ThreadProgress progress(m_progress);
        takeParts(lock);
        --m_helpers;
        m_helperLeft.notify_one();
    }

    std::size_t m_count;
    const Progress& m_progress;
    const std::function<void(std::size_t)>& m_work;
    MemoryBudget* m_budget = MemoryBudget::current();

    std::mutex m_lock;
    std::condition_variable m_helperLeft;
    std::size_t m_next = 0;
    std::size_t m_helpers = 0;
    std::exception_ptr m_failure;
    std::size_t m_failedPart = 0;
};

}  // namespace

void forEachPart(std::size_t count, const Progress& progress, const std::function<void(std::size_t)>& work)
{
    if (count == 1)
        work(0);
    else
        SharedJob(count, progress, work).run();
}

std::size_t coreCount()
{
    static const auto cores = static_cast<std::size_t>(QThread::idealThreadCount());
    return cores;
}

std::size_t rangeCount(std::size_t rows)
{
    return (rows + rowsPerRange - 1) / rowsPerRange;
}

RowRange rangeAt(std::size_t number, std::size_t rows)
{
    return {.number = number, .begin = number * rowsPerRange, .end = std::min(rows, (number + 1) * rowsPerRange)};
}

void forEachRange(std::size_t rows, const Progress& progress, const std::function<void(RowRange)>& work)
{
    forEachPart(rangeCount(rows), progress, [&](std::size_t number) { work(rangeAt(number, rows)); });
}

}  // namespace joinlens
