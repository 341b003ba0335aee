#pragma once

#include "model/backends/memory/script_tables.h"
#include "model/session/report.h"

namespace joinlens {

/// Whether a ksqlDB document has records other than INSERTs, so that none are generated.
bool hasRecords(const Report& report);

/// Replays the document's records, and gives each source its final contents. Returns where those come from.
std::map<TableId, SourceOrigin> replayRecords(Report& report, ScriptTables& tables, SqliteHost& engine,
                                              std::size_t maxRows);
/// Sets the query's rows beside those of plain SQL, once both are there.
void compareReplay(const Report& report, QueryReport& query);

/// `inFormat` writes delimited topics as lines of text, and leaves out push queries, which have no topic.
void forEachOutput(const Report& report, bool inFormat, const std::function<void(const ksqldb::Event&)>& visit);

}  // namespace joinlens
