#pragma once

#include "model/ksqldb/replay_words.h"
#include "model/ksqldb/report.h"
#include "model/run/grid.h"

#include <string>

namespace joinlens::ksqldb {

/// The query must have a replay.
ReplayWords wordsOf(const QueryPart& part);

// Each of these is null if there is no replay.
/// The document's records in order of arrival, with keys and values as JSON.
SharedGrid eventGrid(const ScriptPart& part);
SharedGrid outputGrid(const QueryPart& part);
/// The joined rows of plain SQL and of ksqlDB together, with each difference named.
SharedGrid besideGrid(const QueryPart& part);
/// "4 rows in both · 1 only in ksqlDB"
std::string besideSummary(const QueryPart& part);

}  // namespace joinlens::ksqldb
