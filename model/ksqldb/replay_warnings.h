#pragma once

#include "model/ksqldb/report.h"

namespace joinlens::ksqldb {

/// Where the timestamps of a query's records spoil its joins. The query must have been replayed.
Diagnostics replayWarnings(const QueryPart& part, const Replay& whole);

}  // namespace joinlens::ksqldb
