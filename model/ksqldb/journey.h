#pragma once

#include "model/ksqldb/replay.h"

#include <map>
#include <vector>

namespace joinlens::ksqldb {

/// One record's way through all queries: the record itself, and whatever is made from it, however much later.
struct Journey {
    struct Visit {
        std::vector<int> arrivals;
        std::vector<const Output*> outputs;
    };

    std::map<TableId, const Record*> records;  // The first that each source reads.
    std::map<const BoundStatement*, Visit> visits;
};

Journey journeyOf(const Replay& replay, std::size_t event);

}  // namespace joinlens::ksqldb
