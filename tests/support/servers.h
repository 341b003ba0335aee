#pragma once

// The throwaway servers that `scripts/test-servers` starts.

#include "model/connections/engine.h"

namespace joinlens::test {

/// Of "postgresql", "mysql" or "trino", with the password of an account that may do anything. Empty if that server is
/// not there, and then its tests are skipped.
std::string serverUrl(std::string_view engine);

/// Runs a script with the engine's own client, and returns what that prints: a line for each row, with tabs between
/// the cells. Trino's runs on the PostgreSQL server that holds its tables. Throws if it fails.
std::string executeOn(const std::string& url, const std::string& script);

/// It is in no transaction yet.
std::unique_ptr<Connection> connectTo(const std::string& url, Connection::Listener listener = {});

}  // namespace joinlens::test
