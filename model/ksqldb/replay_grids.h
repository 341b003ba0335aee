#pragma once

#include "model/ksqldb/replay_words.h"
#include "model/present/grid.h"

namespace joinlens {

/// The query must have a replay.
ksqldb::ReplayWords wordsOf(const QueryReport& query);

// Each of these is null if there is no replay.

/// The document's records in order of arrival, with keys and values as JSON.
SharedGrid eventGrid(const Report& report);
SharedGrid outputGrid(const QueryReport& query);
/// The joined rows of plain SQL and of ksqlDB together, with each difference named.
SharedGrid besideGrid(const QueryReport& query);
/// "4 rows in both · 1 only in ksqlDB"
std::string besideSummary(const QueryReport& query);

}  // namespace joinlens
