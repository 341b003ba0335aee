#pragma once

#include "model/connections/address.h"
#include "model/import/import_options.h"
#include "model/kylin/join_graph.h"
#include "model/run/backend.h"

#include <optional>
#include <string>
#include <vector>

namespace joinlens {

/// The dbt project whose tables a script reads.
struct DbtLink {
    std::string manifest = {};  // Its path. Empty if there is no project.
    std::string model = {};     // The id of the model whose SQL the script is, if any.

    bool operator==(const DbtLink&) const = default;
};

/// What the user has written and chosen. A workspace saves all of it.
struct DocumentContent {
    std::string script;
    std::optional<Dialect> dialect = {};  // Detected if not set.
    std::vector<DataFile> files = {};
    std::vector<std::string> models = {};
    std::vector<std::string> writtenModels = {};  // As SQL.
    kylin::Settings settings = {};
    std::string events = {};  // The path of a test runner's input.json.
    bool generatedRows = true;
    std::size_t maxRows = defaultMaxRows;
    DbtLink dbt = {};
    std::optional<Address> connection = {};  // Where the rows are, if they are not here.

    bool operator==(const DocumentContent&) const = default;
};

}  // namespace joinlens
