#pragma once

#include "model/connections/engine.h"
#include "model/connections/statement_log.h"

#include <chrono>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

namespace joinlens::pushdown {

struct Answer {
    std::vector<AnswerColumn> columns;
    std::vector<Row> rows;
};

struct Statement {
    std::string purpose;  // "Counting LEFT JOIN orders"
    std::string sql;
    bool mayBeHuge = false;        // If so, the engine is first asked what it expects.
    bool isOnlyEstimated = false;  // It is not run, and the answer is the number of rows that the engine expects.
};

/// What the making of one report may ask.
struct Allowance {
    bool sends = true;  // If not, only answers that are remembered are given.
    bool allowsHuge = true;
    double statementSeconds = 600;
    std::optional<double> seconds = {};  // For all statements together.
};

/// A statement would have to be sent, and the allowance forbids that.
class NotAsked : public std::runtime_error {
public:
    NotAsked() : std::runtime_error("not asked") {}
};

/// The engine expects a statement to be huge, and the allowance forbids that. The message is a sentence that says so.
class HugeStatement : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// The one connection of a session, which its runs and grids share. Any thread may use it; they take turns.
/// It remembers answers, and logs what it sends. Its functions throw what a `Connection`'s do.
class Link {
public:
    using Connect = std::function<std::unique_ptr<Connection>(const Connection::Listener&, const Progress&)>;

    /// While any lives, statements share one transaction. Otherwise each has its own.
    class Snapshot {
    public:
        explicit Snapshot(Link& link);
        /// The allowance holds for this thread.
        Snapshot(Link& link, const Allowance& allowance);
        ~Snapshot();
        Snapshot(const Snapshot&) = delete;
        Snapshot& operator=(const Snapshot&) = delete;

    private:
        Link& m_link;
        bool m_setsAllowance = false;
    };

    /// It connects at once, and again whenever the server turns out to have closed an idle connection.
    Link(const Engine& engine, Connect connect, std::shared_ptr<StatementLog> log, const Progress& progress);

    const Engine& engine() const { return m_engine; }
    Product product() const { return m_product; }
    /// "PostgreSQL 15.20"
    const std::string& version() const { return m_version; }
    /// "PostgreSQL"
    std::string name() const { return m_version.substr(0, m_version.find(' ')); }

    /// Its answer or its error is remembered, so it must be small. Also throws `NotAsked` and `HugeStatement`.
    std::shared_ptr<const Answer> ask(const Statement& statement, const Progress& progress);
    std::vector<AnswerColumn> stream(const Statement& statement, const Connection::RowSink& sink,
                                     const Progress& progress);
    /// For questions on the catalog, which any allowance permits.
    void lookUp(const std::string& purpose, const std::function<void(Connection&)>& questions,
                const Progress& progress);

    void forgetAnswers();
    /// Why the connection was lost, unless it has been made again since.
    std::optional<ConnectionError> failure() const;

private:
    using Clock = std::chrono::steady_clock;

    struct Remembered {
        std::shared_ptr<const Answer> answer = {};
        std::optional<StatementError> error = {};
    };

    Allowance allowance() const;
    void begin(const Progress& progress);
    void connect(const Progress& progress);
    void endIfUnused();

    const Engine& m_engine;
    Connect m_connect;
    std::shared_ptr<StatementLog> m_log;
    Product m_product{};
    std::string m_version;

    std::timed_mutex m_turn;  // Guards these four, and is held while the engine works.
    std::unique_ptr<Connection> m_connection;
    std::string m_purpose;
    std::string m_select;  // The one that is being asked, if it is known.
    bool m_inTransaction = false;

    mutable std::mutex m_state;  // Guards the rest, and is never held for long.
    int m_snapshots = 0;
    std::optional<ConnectionError> m_failure;
    bool m_failedInSnapshot = false;
    std::optional<std::thread::id> m_allowedThread;
    Allowance m_allowance;
    Clock::time_point m_allowedSince;
    std::map<std::string, Remembered> m_answers;
};

}  // namespace joinlens::pushdown
