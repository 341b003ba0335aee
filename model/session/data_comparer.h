#pragma once

#include "model/session/comparisons.h"
#include "model/session/session.h"

#include <memory>
#include <mutex>
#include <optional>

namespace joinlens {

/// Compares scripts on the user's own rows: their INSERTs, the document's files, or an engine's tables. Rows are never
/// generated. It keeps what it has read from files. Any thread but the UI's may use it; they take turns.
class DataComparer {
public:
    /// The document's script is not used. `engine` is a report's connection, if that is to do the counting.
    explicit DataComparer(Request request, std::shared_ptr<ServerAccess> engine = {});

    struct Sources {
        std::vector<FileProblem> problems;
        std::vector<Table> tables;  // As `compareScripts` takes them.
        SharedReport onServer;      // Null if the rows are in memory. It says whether the connection was made.
    };

    /// Reads the files, and connects if the request has a connection. Throws `Interrupted`.
    Sources prepare(const std::array<std::string, 2>& scripts, const Progress& progress);
    /// Adds how the results differ, why that is not known, or the errors that running the queries has met. Rows that
    /// differ make the verdict "different". Without any data it adds nothing. Throws `Interrupted`.
    void compare(ScriptComparison& compared, const Progress& progress);
    /// A comparison that is cancelled goes on reading files for the next, until this is called.
    void stopLoading() { m_loading.cancel(); }

private:
    Request requestFor(const std::array<std::string, 2>& scripts) const;

    Request m_request;
    std::shared_ptr<ServerAccess> m_engine;
    Progress m_loading;
    std::mutex m_turn;
    Session m_session;
};

}  // namespace joinlens
