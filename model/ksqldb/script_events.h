#pragma once

#include "model/backends/memory/memory_backend.h"
#include "model/ksqldb/events.h"

namespace joinlens::ksqldb {

/// Those of INSERT ... VALUES and of record comments, in text order. One that is refused gets an error.
std::vector<Event> scriptEvents(Interpreter& interpreter, const BoundScript& script, Diagnostics& problems);

/// Those of the comments alone.
std::vector<Event> commentEvents(std::string_view script, Diagnostics& problems);

/// As an INSERT where that can say all of it, and else as a record comment. Without a line break.
std::string eventSql(const Event& event, const Catalog& catalog);

}  // namespace joinlens::ksqldb
