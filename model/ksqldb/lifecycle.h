#pragma once

#include "model/query/bound_script.h"

#include <climits>
#include <map>

namespace joinlens::ksqldb {

/// The records that something reads, by their offsets in the script. Those from elsewhere come after its end.
struct Lifetime {
    int from = 0;
    int until = INT_MAX;

    bool includes(int offset) const { return from <= offset && (offset < until || until == INT_MAX); }
};

/// What DROP, TERMINATE, OR REPLACE and IF NOT EXISTS do to a script's queries and topics.
struct Lifecycle {
    std::map<const BoundStatement*, Lifetime> queries;  // Those that start.
    std::map<TableId, Lifetime> sources;
    Diagnostics diagnostics;
    int generatedAt = 0;  // The offset at which generated records arrive.
};

Lifecycle lifecycleOf(const BoundScript& script);
/// The end of the last query: all have started, and a script that cleans up has not begun to.
int endOfQueries(const BoundScript& script);

}  // namespace joinlens::ksqldb
