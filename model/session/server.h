// What is asked of a document's connection, and what came of it.

#pragma once

#include "model/connections/engine.h"
#include "model/connections/statement_log.h"

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace joinlens {

class ServerAccess;

enum class Asking {
    Nothing,  // No connection is made.
    /// Names and keys are looked up, and `openTables` are read. The queries have counts only if every statement that
    /// they need was answered in the last round.
    Schema,
    Counts,
};

struct ServerRequest {
    Asking asking = Asking::Counts;
    /// With another number, all that the server has answered is forgotten, and a connection that failed is tried again.
    int round = 0;
    std::string password = {};
    bool allowsHuge = true;  // If not, counting stops before a statement that the engine expects to be huge.
    bool previewsFixes = false;
    double statementSeconds = 600;  // The engine's own limit for each statement.
};

struct ServerReport {
    enum class State {
        NotConnected,  // It was not asked to.
        Failed,        // The login, or a connection that was dropped. Counts that had arrived are kept.
        Ready,         // The queries are not counted.
        Counting,      // The report has the counts so far.
        Huge,          // It has stopped to ask.
        Counted,
    };

    Address address;
    State state = State::NotConnected;
    std::string version = {};
    bool isForLargeFiles = false;  // The document has no connection, but its files are too large for memory.

    std::string failure = {};
    bool wantsPassword = false;
    std::string hugeQuestion = {};  // "PostgreSQL expects LEFT JOIN orders to handle 2,000,000,000 rows."

    std::shared_ptr<const std::vector<ListedTable>> tables = {};  // Null unless it has connected.
    std::shared_ptr<const StatementLog> log = {};                 // The same. It grows after the report is made.
    std::shared_ptr<ServerAccess> access = {};                    // For the session's later use.
};

}  // namespace joinlens
