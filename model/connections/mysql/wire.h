#pragma once

#include "model/connections/connection.h"
#include "model/connections/waiting.h"

#include <mysql.h>

namespace joinlens::mysql {

/// A statement's failure, with the server's number for it.
class ServerError : public StatementError {
public:
    ServerError(const std::string& message, unsigned code, Cause cause)
        : StatementError(message, {}, cause), m_code(code)
    {
    }
    unsigned code() const { return m_code; }

private:
    unsigned m_code;
};

/// A connection through libmariadb, on which no wait is without a bound. It takes one statement at a time, and
/// gives the server no files.
class Wire {
public:
    Wire(const Address& address, const Connection::Settings& settings, const Progress& progress);

    const std::string& place() const { return m_place; }
    Product product() const { return m_product; }
    /// "10.11.19"
    const std::string& version() const { return m_version; }
    bool isInTransaction() const;

    std::vector<AnswerColumn> query(const std::string& sql, double seconds, const Connection::RowSink& sink,
                                    const Progress& progress);
    /// A quick statement of our own. It is left to finish, so that the session's state is known; if it fails, the
    /// session is closed.
    void command(const std::string& sql, const Progress& progress);
    [[noreturn]] void drop(std::string_view cause);

private:
    using Handle = std::unique_ptr<MYSQL, void (*)(MYSQL*)>;

    Handle logIn(double seconds, const Progress& progress) const;
    void announce(const std::string& sql) const;
    std::vector<AnswerColumn> receive(StatementWatch& watch, const Connection::RowSink& sink);
    /// False if the request may still be under way, and so could hit a later statement.
    bool cancel() const;
    /// Throws if the last call has failed, or was stopped.
    void settle(const StatementWatch& watch);

    Address m_address;
    Connection::Settings m_settings;
    std::string m_place;
    Handle m_handle;
    Product m_product = Product::MariaDb;
    std::string m_version;
    std::string m_causeOfLoss;
};

}  // namespace joinlens::mysql
