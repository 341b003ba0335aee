// How two tables might be joined.

#pragma once

#include "model/run/grid.h"

#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace joinlens {

/// A table, or what a query makes of one.
struct Joinable {
    struct Column {
        std::string name;
        SqlType type = {};
        std::optional<std::pair<TableId, int>> stored = {};
    };

    std::string name;
    std::string alias;
    std::vector<Column> columns = {};
    SharedGrid rows = {};  // Null if there is no data. Its columns are found by their names.
};

Joinable joinableOf(const Catalog& catalog, TableId table, SharedGrid rows);
Joinable joinableOf(const BoundQuery& query, RelationId relation, SharedGrid rows);

struct Suggestion {
    enum class Basis { Values, Names, ForeignKey };
    std::vector<std::pair<int, int>> columns;  // Of the first table and of the second.
    std::string condition = {};
    std::string reason = {};
    std::optional<JoinCounts> counts = {};  // Of the inner join, with the first table on the left.
    Basis basis = Basis::Values;
    double score = 0;
};

/// Best first. It reads all rows, so with data it is not for the UI thread. Throws `Interrupted`.
std::vector<Suggestion> suggestJoins(const Joinable& first, const Joinable& second, const Catalog& catalog,
                                     Dialect dialect, const Progress& progress);

/// Whether the name is that of a key of that table: `id`, or `stall_id` for `stalls`.
bool isOwnKeyName(std::string_view column, std::string_view table);
/// "1,837 of 2,000 rows of orders match, N:1"
std::string countsText(const JoinCounts& counts, const std::string& first, const std::string& second);

}  // namespace joinlens
