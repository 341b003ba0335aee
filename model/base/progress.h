#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>

namespace joinlens {

/// The work was cancelled, or ran out of time.
class Interrupted : public std::runtime_error {
public:
    Interrupted() : std::runtime_error("interrupted") {}
};

/// A file cannot be read or written. The message names it, and the cause.
class FileError : public std::runtime_error {
public:
    FileError(const std::string& place, const std::string& cause) : std::runtime_error(place + ": " + cause) {}
};

/// Links long work to whoever waits for it. Only `cancel` may be called from another thread.
class Progress {
public:
    using Listener = std::function<void(const std::string& activity)>;

    explicit Progress(Listener listener = {}) : m_listener(std::move(listener)) {}

    /// Part of other work, which stops it too and hears of it. It can have a time limit of its own.
    explicit Progress(const Progress* whole) : m_whole(whole) {}

    void cancel() { m_cancelled = true; }
    void limitTo(double seconds)
    {
        m_deadline = Clock::now() + std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(seconds));
    }
    void liftLimit() { m_deadline.reset(); }

    /// Stopped by anything but its own time limit.
    bool cancelled() const { return m_cancelled || (m_whole && m_whole->shouldStop()); }
    bool shouldStop() const { return cancelled() || (m_deadline && Clock::now() > *m_deadline); }

    void check() const
    {
        if (shouldStop())
            throw Interrupted();
    }
    /// For tight loops: checks only now and then.
    void tick(std::size_t iteration) const
    {
        if (iteration % 16384 == 0)
            check();
    }
    void report(const std::string& activity) const
    {
        if (m_listener)
            m_listener(activity);
        else if (m_whole)
            m_whole->report(activity);
    }

private:
    using Clock = std::chrono::steady_clock;

    Listener m_listener;
    const Progress* m_whole = nullptr;
    std::atomic<bool> m_cancelled = false;
    std::optional<Clock::time_point> m_deadline;
};

/// While it lives, functions on this thread that take long over one value can be stopped, without being handed this.
class ThreadProgress {
public:
    explicit ThreadProgress(const Progress& progress) : m_outer(std::exchange(current, &progress)) {}
    ~ThreadProgress() { current = m_outer; }
    ThreadProgress(const ThreadProgress&) = delete;
    ThreadProgress& operator=(const ThreadProgress&) = delete;

    static bool shouldStop() { return current != nullptr && current->shouldStop(); }
    /// Throws `Interrupted`.
    static void check()
    {
        if (shouldStop())
            throw Interrupted();
    }

private:
    static inline thread_local const Progress* current = nullptr;
    const Progress* m_outer;
};

}  // namespace joinlens
