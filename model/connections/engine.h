#pragma once

#include "model/connections/connection.h"

#include <memory>
#include <string_view>
#include <vector>

namespace joinlens {

/// One kind of engine. Each has a folder of its own here.
struct Engine {
    std::string_view name;   // Its URLs' scheme, and its name in JSON.
    std::string_view title;  // "MySQL or MariaDB"
    Dialect dialect = {};
    std::vector<std::string_view> otherSchemes = {};
    std::string_view tlsScheme = {};
    int defaultPort = 0;
    bool isInProcess = false;  // Its address is a file, or nothing.
    /// What a URL may set after its `?`. It may come from someone else's workspace, so nothing more is let through.
    std::vector<std::string_view> options = {};
    std::string_view socketOption = {};  // It names a socket on this machine, in place of a host.
    bool hasSchemas = false;             // Within a database or a catalog.
    /// Throws `ConnectionError` and `Interrupted`.
    std::unique_ptr<Connection> (*connect)(const Address& address, const Connection::Settings& settings,
                                           const Progress& progress) = nullptr;
};

const Engine& postgresqlEngine();
const Engine& mysqlEngine();
const Engine& trinoEngine();
const Engine& duckdbEngine();

/// As they are offered to the user.
const std::vector<const Engine*>& engines();

}  // namespace joinlens
