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
