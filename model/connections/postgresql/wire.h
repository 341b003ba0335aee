#pragma once

#include "model/connections/connection.h"
#include "model/connections/waiting.h"

#include <libpq-fe.h>

namespace joinlens::postgresql {

/// A connection through libpq, on which no wait is without a bound.
class Wire {
public:
    /// Gets each row as a result of its own, and then one without rows.
    using ResultSink = std::function<void(const PGresult*)>;

    Wire(const Address& address, const Connection::Settings& settings, const Progress& progress);

    const std::string& place() const { return m_place; }
    /// "15.20"
    const std::string& version() const { return m_version; }

    /// The server itself refuses more than one statement here.
    void query(const std::string& sql, double seconds, const ResultSink& sink, const Progress& progress);
    /// Quick statements of our own, in one round trip. They are left to finish, so that the session's state is known;
    /// if they fail, it is closed.
    void command(const std::string& script, double seconds, const Progress& progress);

private:
    using Result = std::unique_ptr<PGresult, void (*)(PGresult*)>;

    void logIn(const Progress& progress);
    void announce(const std::string& sql) const;
    /// Reads all results. Returns the one that tells of a failure, if one does.
    Result receive(StatementWatch& watch, const ResultSink& sink);
    void awaitResult(StatementWatch& watch, bool mayCancel);
    /// False if the request may still be under way, and so could hit a later statement.
    bool cancel(const StatementWatch& watch);
    [[noreturn]] void drop(std::string_view cause);

    std::unique_ptr<PGconn, void (*)(PGconn*)> m_handle;
    Connection::Listener m_listener;
    std::string m_place;
    std::string m_version;
    std::string m_causeOfLoss;
};

}  // namespace joinlens::postgresql
