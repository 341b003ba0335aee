#include "model/connections/waiting.h"

#include "model/connections/connection.h"

#include <netdb.h>
#include <poll.h>

#include <cmath>

namespace joinlens {

int limitInMilliseconds(double seconds)
{
    return static_cast<int>(std::clamp(std::ceil(seconds * 1000), 1.0, double{INT_MAX}));
}

StatementWatch::StatementWatch(const Progress& progress, double seconds) : m_progress(progress)
{
    constexpr double graceSeconds = 5;
    m_answerDue.limitTo(limitInMilliseconds(seconds) / 1000.0 + graceSeconds);
}

void StatementWatch::stopFor(std::exception_ptr reason)
{
    if (m_reason)
        return;
    m_reason = std::move(reason);
    m_stopDue.limitTo(stopSeconds);
}

bool StatementWatch::isStopping()
{
    if (!m_reason && m_progress.shouldStop())
        stopFor(std::make_exception_ptr(Interrupted()));
    if (!m_reason && m_answerDue.shouldStop()) {
        m_isOverdue = true;
        stopFor(std::make_exception_ptr(
            StatementError("the statement has run past its time limit", {}, StatementError::Cause::TimeLimit)));
    }
    return m_reason != nullptr;
}

bool StatementWatch::isTimeToCancel()
{
    if (!isStopping() || hasGivenUp() || Clock::now() < m_nextCancel)
        return false;
    m_nextCancel = Clock::now() + std::chrono::milliseconds(300);
    return true;
}

bool StatementWatch::hasGivenUp() const
{
    return m_stopDue.shouldStop();
}

void StatementWatch::throwIfStopped() const
{
    if (m_reason)
        std::rethrow_exception(m_reason);
}

bool awaitSocket(int socket, bool toRead, bool toWrite)
{
    pollfd wanted{
        .fd = socket, .events = static_cast<short>((toRead ? POLLIN : 0) | (toWrite ? POLLOUT : 0)), .revents = 0};
    return poll(&wanted, 1, static_cast<int>(glanceInterval.count())) > 0;
}

std::string hostNameFailure(const std::string& host, const Progress& progress)
{
    if (host.empty())
        return {};
    std::future<int> status = startAside([host] {
        addrinfo* found = nullptr;
        const int code = getaddrinfo(host.c_str(), nullptr, nullptr, &found);
        if (code == 0)
            freeaddrinfo(found);
        return code;
    });
    // The resolver has a time limit of its own.
    while (status.wait_for(glanceInterval) != std::future_status::ready)
        progress.check();
    const int code = status.get();
    return code == 0 ? "" : gai_strerror(code);
}

}  // namespace joinlens
