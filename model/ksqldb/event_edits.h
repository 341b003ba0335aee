#pragma once

#include "model/project/table_edits.h"

namespace joinlens {

struct EventChange {
    std::vector<TextEdit> edits;
    bool replacesFile = false;  // The event file's records now stand in the script, since that file is never written.
};

/// The edit's rows and columns are those of `eventGrid`. Throws `SqlError` for an edit that cannot be made.
EventChange eventChangeFor(const Report& report, const TableEdit& edit);

/// The edit that gives a record of the query another timestamp: its own, or the column that its source reads it from.
TableEdit retiming(const Report& report, const QueryReport& query, int arrival, ksqldb::Millis timestamp);

}  // namespace joinlens
