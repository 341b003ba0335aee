#include "model/connections/postgresql/wire.h"

#include "model/base/json.h"
#include "model/connections/engine_text.h"

#include <QRegularExpression>

#include <array>

namespace joinlens::postgresql {
namespace {

PGconn* startConnecting(const Address& address, const std::string& password)
{
    std::map<std::string, std::string> parameters = address.options;
    // libpq takes an empty value for none, and then looks at its environment and its password file.
    parameters.insert({{"host", address.host},
                       {"port", address.port == 0 ? "" : std::to_string(address.port)},
                       {"dbname", address.database},
                       {"user", address.user},
                       {"password", password},
                       {"application_name", "JoinLens"},
                       {"client_encoding", "UTF8"},
                       {"keepalives_idle", "15"},
                       {"keepalives_interval", "5"},
                       {"keepalives_count", "4"}});
    std::vector<const char*> names;
    std::vector<const char*> values;
    for (const auto& [name, value] : parameters) {
        names.push_back(name.c_str());
        values.push_back(value.c_str());
    }
    names.push_back(nullptr);
    values.push_back(nullptr);
    constexpr int expandsDatabaseName = 0;
    return PQconnectStartParams(names.data(), values.data(), expandsDatabaseName);
}

/// libpq's message has a paragraph for each attempt, whose first line has the address and then the cause.
std::string loginFailure(const std::string& message)
{
    static const QRegularExpression beforeCause(R"(^(connection to server .*? failed: )*(\S+:  \w{5}: )?)");
    static const QRegularExpression aside(R"(^(\s|\S+:  (?!\w{5}: )))");
    std::vector<std::string> causes;
    for (QString line : qs(message).split('\n', Qt::SkipEmptyParts)) {
        if (!line.contains(aside))
            appendOnce(causes, line.remove(beforeCause).toStdString());
    }
    return joined(causes, "; ");
}

std::string errorField(const PGresult* result, int code)
{
    const char* text = PQresultErrorField(result, code);
    return text ? text : "";
}

std::string firstLine(std::string_view text)
{
    return std::string(text.substr(0, text.find('\n')));
}

std::string messageOf(const PGresult* failure)
{
    const std::string primary = errorField(failure, PG_DIAG_MESSAGE_PRIMARY);
    return tidyMessage(primary.empty() ? firstLine(PQresultErrorMessage(failure)) : primary);
}

bool endsSession(const PGresult* failure)
{
    return contains(std::array{"FATAL", "PANIC"}, errorField(failure, PG_DIAG_SEVERITY_NONLOCALIZED));
}

bool wasCancelled(const PGresult* failure)
{
    return errorField(failure, PG_DIAG_SQLSTATE) == "57014";
}

}  // namespace

Wire::Wire(const Address& address, const Connection::Settings& settings, const Progress& progress)
    : m_handle(nullptr, PQfinish), m_listener(settings.listener)
{
    if (const std::string failure = hostNameFailure(address.host, progress); !failure.empty())
        throw cannotConnect(serverPlace("PostgreSQL", address, address.port), failure);
    m_handle.reset(startConnecting(address, settings.password));
    if (!m_handle)
        throw std::bad_alloc();
    PGconn* handle = m_handle.get();
    // The environment may have supplied either.
    const std::string host = address.host.empty() && PQhost(handle) ? PQhost(handle) : address.host;
    m_place = serverPlace("PostgreSQL", {.host = host}, QByteArray(PQport(handle)).toInt());
    logIn(progress);
    const char* version = PQparameterStatus(handle, "server_version");
    m_version = qs(version ? version : "").section(' ', 0, 0).toStdString();
    if (PQserverVersion(handle) < 12'00'00)
        throw cannotConnect(m_place, "it is version " + m_version + ", and JoinLens needs 12 or later");
}

void Wire::logIn(const Progress& progress)
{
    PGconn* handle = m_handle.get();
    PQsetNoticeProcessor(
        handle, [](void*, const char*) {}, nullptr);
    // Only so does a refusal have its code, which is the same in every language.
    PQsetErrorVerbosity(handle, PQERRORS_VERBOSE);
    Progress due;
    due.limitTo(loginSeconds);
    PostgresPollingStatusType state = PQstatus(handle) == CONNECTION_BAD ? PGRES_POLLING_FAILED : PGRES_POLLING_WRITING;
    while (state != PGRES_POLLING_OK && state != PGRES_POLLING_FAILED) {
        progress.check();
        if (due.shouldStop())
            throw cannotConnect(m_place, noAnswer);
        if (awaitSocket(PQsocket(handle), state == PGRES_POLLING_READING, state == PGRES_POLLING_WRITING))
            state = PQconnectPoll(handle);
    }
    if (state == PGRES_POLLING_OK) {
        PQsetErrorVerbosity(handle, PQERRORS_TERSE);
        PQsetnonblocking(handle, 1);
        return;
    }
    if (PQconnectionNeedsPassword(handle))
        throw cannotConnect(m_place, "it asks for a password", ConnectionError::Cause::Password);
    const std::string message = PQerrorMessage(handle);
    const bool refusesLogin = message.find(":  28P01: ") != notFound || message.find(":  28000: ") != notFound;
    throw cannotConnect(m_place, loginFailure(message),
                        refusesLogin && PQconnectionUsedPassword(handle) ? ConnectionError::Cause::Password
                                                                         : ConnectionError::Cause::Other);
}

void Wire::query(const std::string& sql, double seconds, const ResultSink& sink, const Progress& progress)
{
    announce(sql);
    const auto start = std::chrono::steady_clock::now();
    if (!PQsendQueryParams(m_handle.get(), sql.c_str(), 0, nullptr, nullptr, nullptr, nullptr, 0))
        drop(firstLine(PQerrorMessage(m_handle.get())));
    PQsetSingleRowMode(m_handle.get());
    StatementWatch watch(progress, seconds);
    const Result failure = receive(watch, sink);
    watch.throwIfStopped();
    if (!failure)
        return;
    std::optional<int> offset;
    if (const int character = qs(errorField(failure.get(), PG_DIAG_STATEMENT_POSITION)).toInt(); character > 0)
        offset = static_cast<int>(byteOfCharacter(sql, character - 1));
    // An administrator's cancelling has the same code.
    const bool timedOut = wasCancelled(failure.get())
                          && std::chrono::steady_clock::now() - start >= std::chrono::duration<double>(seconds * 0.99);
    throw StatementError(messageOf(failure.get()), offset,
                         timedOut ? StatementError::Cause::TimeLimit : StatementError::Cause::Other);
}

void Wire::command(const std::string& script, double seconds, const Progress& progress)
{
    announce(script);
    if (!PQsendQuery(m_handle.get(), script.c_str()))
        drop(firstLine(PQerrorMessage(m_handle.get())));
    StatementWatch watch(progress, seconds);
    if (const Result failure = receive(watch, {}))
        drop(messageOf(failure.get()));
}

void Wire::announce(const std::string& sql) const
{
    if (!m_handle)
        throw connectionLost(m_place, m_causeOfLoss);
    if (m_listener)
        m_listener(sql);
}

Wire::Result Wire::receive(StatementWatch& watch, const ResultSink& sink)
{
    Result failure(nullptr, PQclear);
    for (;;) {
        awaitResult(watch, sink != nullptr);
        Result result(PQgetResult(m_handle.get()), PQclear);
        if (!result)
            break;
        if (PQresultStatus(result.get()) == PGRES_FATAL_ERROR) {
            if (endsSession(result.get()) || PQstatus(m_handle.get()) == CONNECTION_BAD)
                drop(messageOf(result.get()));
            failure = std::move(result);
        } else if (sink && !watch.isStopping()) {
            try {
                sink(result.get());
            } catch (...) {
                watch.stopFor(std::current_exception());
            }
        }
    }
    return failure;
}

void Wire::awaitResult(StatementWatch& watch, bool mayCancel)
{
    PGconn* handle = m_handle.get();
    while (PQisBusy(handle)) {
        const int unsent = PQflush(handle);
        const bool cancelIsAstray = watch.isTimeToCancel() && mayCancel && !cancel(watch);
        if (cancelIsAstray || watch.hasGivenUp()) {
            m_handle.reset();
            m_causeOfLoss = noAnswer;
            if (!watch.isOverdue())
                watch.throwIfStopped();
            drop(noAnswer);
        }
        if (unsent < 0 || (awaitSocket(PQsocket(handle), true, unsent > 0) && !PQconsumeInput(handle)))
            drop(firstLine(PQerrorMessage(handle)));
    }
}

bool Wire::cancel(const StatementWatch& watch)
{
    const std::shared_ptr<PGcancel> request(PQgetCancel(m_handle.get()), PQfreeCancel);
    const std::future<int> sent = startAside([request] {
        std::array<char, 256> error{};
        return PQcancel(request.get(), error.data(), static_cast<int>(error.size()));
    });
    while (sent.wait_for(glanceInterval) != std::future_status::ready) {
        if (watch.hasGivenUp())
            return false;
    }
    return true;
}

void Wire::drop(std::string_view cause)
{
    m_causeOfLoss = cause;
    m_handle.reset();
    throw connectionLost(m_place, m_causeOfLoss);
}

}  // namespace joinlens::postgresql
