#pragma once

#include <chrono>
#include <deque>
#include <mutex>
#include <optional>
#include <string>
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
    /// Of the last one.
    void finish(std::string failure = {});
    /// Those from that number on, as far as they are still kept.
    std::vector<SentStatement> from(std::size_t number) const;

private:
    void stopClock();

    mutable std::mutex m_mutex;
    std::deque<SentStatement> m_statements;
    std::chrono::steady_clock::time_point m_lastStart;
};

}  // namespace joinlens
