#pragma once

#include <chrono>
#include <deque>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace joinlens {

struct SentStatement {
    std::size_t number = 0;  // From 1.
    std::string purpose;     // "Counting LEFT JOIN orders"
    std::string sql;
    std::optional<double> seconds = {};  // Nothing while it runs.
    std::string failure = {};
};

/// Every statement that was sent over a connection. Any thread may read it while another adds to it.
class StatementLog {
public:
    /// The one before it is then done.
    void add(std::string purpose, std::string sql);
    /// Ends a piece of work. Its failure goes to the last of its statements that holds `sql`, or else to the last of
    /// all: after a failed statement, the engine may still have been told to stop it or to roll back.
    void finish(std::string failure = {}, std::string_view sql = {});
    /// Those from that number on, as far as they are still kept.
    std::vector<SentStatement> from(std::size_t number) const;
    /// Those before this number no longer change.
    std::size_t firstUnfinished() const;

private:
    void stopClock();

    mutable std::mutex m_mutex;
    std::deque<SentStatement> m_statements;
    std::size_t m_firstUnfinished = 1;
    std::chrono::steady_clock::time_point m_lastStart;
};

}  // namespace joinlens
