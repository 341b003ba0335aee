#pragma once

#include "model/connections/trino/http.h"
#include "model/connections/waiting.h"

namespace joinlens::trino {

/// A statement's failure, with Trino's name for it.
class ServerError : public StatementError {
public:
    ServerError(const std::string& message, std::optional<int> offset, std::string name)
        : StatementError(message, offset, name == "EXCEEDED_TIME_LIMIT" ? Cause::TimeLimit : Cause::Other),
          m_name(std::move(name))
    {
    }
    const std::string& name() const { return m_name; }

private:
    std::string m_name;
};

/// Trino's client protocol: a statement is posted, and its answer is fetched page by page.
class Wire {
public:
    Wire(const Address& address, const Connection::Settings& settings, const Progress& progress);

    const std::string& place() const { return m_place; }
    /// From START TRANSACTION until `forgetTransaction`, each statement is sent as a part of it.
    bool isInTransaction() const { return !m_transaction.empty(); }
    void forgetTransaction() { m_transaction.clear(); }

    std::vector<AnswerColumn> query(const std::string& sql, double seconds, const Connection::RowSink& sink,
                                    const Progress& progress);

private:
    HttpRequest posting(const std::string& sql, double seconds) const;
    HttpResponse fetch(const HttpRequest& request, StatementWatch& watch);
    void readRows(std::string_view data, const std::vector<AnswerColumn>& columns, const Connection::RowSink& sink,
                  const Progress& progress);
    QUrl followable(const std::string& link);
    void cancel(const QUrl& nextPage);
    [[noreturn]] void throwFailure(std::string_view json, const std::string& sql);
    [[noreturn]] void refuse(const HttpResponse& response);
    [[noreturn]] void drop(std::string_view cause, ConnectionError::Cause kind = ConnectionError::Cause::Other);

    Address m_address;
    Connection::Listener m_listener;
    std::string m_place;
    QUrl m_server;
    std::map<std::string, std::string> m_login;  // The headers of every request.
    HttpClient m_http;
    std::string m_transaction;
    bool m_hasAnswered = false;
    std::optional<ConnectionError> m_loss;
};

}  // namespace joinlens::trino
