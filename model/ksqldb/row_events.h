#pragma once

#include "model/backends/memory/memory_backend.h"
#include "model/ksqldb/record_codec.h"

namespace joinlens::ksqldb {

Event eventOf(const Table& source, const RecordCodec& codec, const Row& row, EventOrigin origin);

/// The rows of data files, or generated ones, as records: those that fill tables first, then those of streams by time.
std::vector<Event> rowEvents(const BoundScript& script, MemoryBackend& backend);

}  // namespace joinlens::ksqldb
