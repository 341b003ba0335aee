#pragma once

#include "model/backends/pushdown/link.h"
#include "model/query/bound_script.h"

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace joinlens::pushdown {

/// Looks a server's tables up as scripts name them, and keeps what it has found. For one thread at a time.
/// Its functions throw `ConnectionError`, `FileError` and `Interrupted`.
class ServerTables {
public:
    enum class Search {
        Known,   // Nothing is asked.
        Listed,  // A name without a schema is looked up only if the list has it, as it mostly has not while one types.
        Thorough,
    };

    struct Found {
        std::vector<Table> tables;
        Diagnostics notices;
    };

    std::shared_ptr<const std::vector<ListedTable>> list(Link& link, const Progress& progress);
    /// Those that the script names, and the `wanted` ones.
    Found describe(const syntax::Script& script, const std::vector<ListedTable>& wanted, Search search, Link& link,
                   const Progress& progress);

    /// A table that stands for a query, which is spelled out wherever it is read. Nothing if the engine refuses that.
    std::optional<Table> describeQuery(const Table& named, const std::string& sql, Search search, Link& link,
                                       const Progress& progress);

private:
    struct Description {
        std::optional<Table> table = {};
        std::string failure = {};
    };

    std::shared_ptr<const std::vector<ListedTable>> m_list;
    std::map<std::string, Description> m_described;
};

/// The server's table that has this one's rows: itself, or the one that the script has declared again. Null if none.
const Table* serverTableOf(const Catalog& catalog, TableId id);
/// What stands for such a table in FROM: its name in quotes, or its query in brackets.
const std::string& nameOnServer(const Table& table);

}  // namespace joinlens::pushdown
