#pragma once

// How the drivers wait for a server: never without a bound, and with an eye on the `Progress`.

#include "model/base/progress.h"

#include <exception>
#include <future>
#include <thread>

namespace joinlens {

/// How often a driver looks at the `Progress` while nothing arrives.
constexpr std::chrono::milliseconds glanceInterval(25);
constexpr double loginSeconds = 15;
/// For a statement that only sets the session up, or reads the schema.
constexpr double choreSeconds = 60;
/// For the server to stop a statement or to roll back. After that it is taken to have frozen.
constexpr double stopSeconds = 3;
/// For a table that someone else has locked.
constexpr int lockSeconds = 10;

/// An engine's time limit. It is never 0, which would lift it.
int limitInMilliseconds(double seconds);

/// Says, while one statement is awaited, when to ask the server to stop it and when to give the server up.
class StatementWatch {
public:
    /// The server is expected to end the statement by itself after `seconds`.
    StatementWatch(const Progress& progress, double seconds);

    /// The first reason is the one that is thrown.
    void stopFor(std::exception_ptr reason);
    bool isStopping();
    /// True again every so often, since a request that overtakes its statement stops nothing.
    bool isTimeToCancel();
    bool hasGivenUp() const;
    /// Whether it is stopping only because the server has let its own time limit pass.
    bool isOverdue() const { return m_isOverdue; }
    void throwIfStopped() const;

private:
    using Clock = std::chrono::steady_clock;

    const Progress& m_progress;
    Progress m_answerDue;
    Progress m_stopDue;
    Clock::time_point m_nextCancel;
    std::exception_ptr m_reason;
    bool m_isOverdue = false;
};

/// Waits for one `glanceInterval` at most. True if the socket is ready, or broken.
bool awaitSocket(int socket, bool toRead, bool toWrite);

/// For a library call that blocks. If it is given up, it ends on its own, so the task must own all that it uses.
template <typename Task>
auto startAside(Task task)
{
    std::packaged_task<decltype(task())()> packaged(std::move(task));
    auto result = packaged.get_future();
    std::thread(std::move(packaged)).detach();
    return result;
}

/// Why the host's name cannot be resolved; empty if it can. The libraries' own look-ups could not be cancelled.
std::string hostNameFailure(const std::string& host, const Progress& progress);

}  // namespace joinlens
