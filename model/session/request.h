#pragma once

#include "model/session/document_content.h"
#include "model/session/server.h"

#include <optional>
#include <string>
#include <vector>

namespace joinlens {

/// How far a report goes.
enum class Depth {
    Analysis,  // Nothing is run.
    Rows,
    Everything,  // Also what is nice to have: audits of the queries out of focus, and previews of fixes.
};

/// Where an engine gives an answer of its own beside plain SQL's: which of them must succeed.
enum class MainAnswer { Sql, Engine };

/// A document, and what is wanted of it just now. Only the content is ever saved.
struct Request {
    DocumentContent content;
    Depth depth = Depth::Rows;
    MainAnswer mainAnswer = MainAnswer::Sql;

    std::optional<int> focus = {};             // Runs only the query at this offset, and what fills its tables.
    bool showsOnlyLastQuery = false;           // Though all are run.
    std::vector<std::string> openTables = {};  // Read from their files even if no query needs them.
    /// Of a connection: their columns and keys are looked up even if no query names them.
    std::vector<ListedTable> describedTables = {};
    ServerRequest server = {};

    bool offersFixes = true;
    bool stopsAtBadFile = false;
    Diagnostics notices = {};  // On the way in which the document was read.
    // Of running the queries.
    std::optional<std::size_t> maxMemory = {};  // In bytes.
    std::optional<double> timeLimit = {};       // In seconds.
};

}  // namespace joinlens
