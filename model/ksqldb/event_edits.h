#pragma once

#include "model/ksqldb/report.h"
#include "model/run/grid_edit.h"

#include <vector>

namespace joinlens::ksqldb {

struct EventChange {
    std::vector<TextEdit> edits;
    bool replacesFile = false;  // The event file's records now stand in the script, since that file is never written.
};

// The script must have been replayed. Both throw `SqlError` for an edit that cannot be made.

/// The edit's rows and columns are those of `eventGrid`.
EventChange eventChangeFor(const BoundScript& bound, const ScriptPart& part, const TableEdit& edit);
/// The edit that gives a record of the query another timestamp: its own, or the column that its source reads it from.
TableEdit retiming(const Replay& replay, const QueryPart& query, int arrival, Millis timestamp);

}  // namespace joinlens::ksqldb
