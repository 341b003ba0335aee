#pragma once

#include "model/base/limits.h"
#include "model/import/import_options.h"
#include "model/kylin/join_graph.h"

namespace joinlens {

/// Everything that a report depends on.
struct Request {
    std::string script;
    std::optional<Dialect> dialect = {};  // Detected if not set.
    std::vector<DataFile> files = {};
    std::vector<std::string> models = {};
    std::vector<std::string> writtenModels = {};  // As SQL.
    kylin::Settings settings = {};
    std::string events = {};  // The path of a test runner's input.json.
    bool replaying = false;   // ksqlDB's own answer is what is wanted, and plain SQL's only beside it.
    bool generatedRows = true;
    std::size_t maxRows = defaultMaxRows;
    std::optional<std::size_t> maxMemory = {};  // In bytes. It belongs to the machine, and is not saved.

    std::optional<int> focus = {};             // Runs only the query at this offset, and what fills its tables.
    std::vector<std::string> openTables = {};  // Read from their files even if no query needs them.

    bool operator==(const Request&) const = default;
};

}  // namespace joinlens
