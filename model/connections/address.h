#pragma once

#include <map>
#include <stdexcept>
#include <string>
#include <string_view>

namespace joinlens {

struct Engine;

/// An engine cannot be reached, refuses the login, or has gone away. The message names the host or the file, and the
/// cause. It never holds a password.
class ConnectionError : public std::runtime_error {
public:
    enum class Cause { Other, Password };

    explicit ConnectionError(const std::string& message, Cause cause = Cause::Other)
        : std::runtime_error(message), m_cause(cause)
    {
    }
    Cause cause() const { return m_cause; }

private:
    Cause m_cause;
};

/// Where an engine is. It has no password, so it may be shown and saved.
struct Address {
    const Engine* engine = nullptr;
    bool tls = false;  // Its scheme asks for TLS.
    std::string user = {};
    std::string host = {};
    int port = 0;               // 0 for the engine's default.
    std::string database = {};  // Trino's catalog, or DuckDB's file.
    std::string schema = {};
    std::map<std::string, std::string> options = {};  // What follows the `?`, such as sslmode.

    bool operator==(const Address&) const = default;
};

/// All that a URL holds.
struct Login {
    Address address;
    std::string password = {};
};

/// Throws `ConnectionError`, whose message does not quote the URL.
Login parseUrl(std::string_view url);
std::string urlOf(const Address& address);
/// "shop on db.example.com", "sales.duckdb", "DuckDB"
std::string titleOf(const Address& address);
/// "db.example.com:5432", "[::1]"
std::string hostAndPort(const std::string& host, int port);

}  // namespace joinlens
