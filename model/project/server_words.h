// What the window and the exports say of a connection, and of how far it has counted.

#pragma once

#include "model/session/report.h"

#include <string>

namespace joinlens {

/// `duckdb:` alone, whose tables are the document's data files.
bool isOfDataFiles(const Address& address);
/// All that decides where a connection leads: "PostgreSQL on db.example.com:5432 as ada, database shop".
std::string destinationOf(const Address& address);
/// "PostgreSQL 15.20", or the engine's title until it has answered.
std::string counterOf(const ServerReport& server);

/// Whether an engine is to count its rows, and has not finished.
bool awaitsCounts(const Report& report);
/// "counted by PostgreSQL 15.20", "2 of 4 joins counted by PostgreSQL 15.20" or "not counted". Empty without an engine.
std::string countingOf(const Report& report, const QueryReport& query);
/// "sample of the 9,764 rows; the counts are of all". Empty if the key table is whole.
std::string sampleNoteOf(const JoinSummary& join);

}  // namespace joinlens
