#include "model/ksqldb/journey.h"

#include <algorithm>
#include <set>

namespace joinlens::ksqldb {

Journey journeyOf(const Replay& replay, std::size_t event)
{
    std::set<std::pair<const QueryReplay*, std::size_t>> derived;
    const auto carries = [&](const Record& record) {
        return record.direct ? record.event == event : derived.contains(record.madeBy);
    };
    // An output comes after all that it is made from. A tombstone is no part of what it causes.
    for (const auto& made : replay.outputs) {
        const QueryReplay& query = *made.first;
        const Output& output = query.outputs[made.second];
        const Record& cause = *query.arrivals[output.arrival].record;
        const auto isCarrier = [&](int part) { return part != absent && carries(*query.arrivals[part].record); };
        if (std::ranges::any_of(output.parts, isCarrier) || ((cause.nullValue || output.tombstone) && carries(cause)))
            derived.insert(made);
    }

    Journey journey;
    for (const auto& [table, log] : replay.logs) {
        if (const auto first = std::ranges::find_if(log, carries); first != log.end())
            journey.records[table] = &*first;
    }
    for (const auto& [statement, query] : replay.queries) {
        for (int arrival = 0; arrival < std::ssize(query.arrivals); ++arrival) {
            if (carries(*query.arrivals[arrival].record))
                journey.visits[statement].arrivals.push_back(arrival);
        }
        for (auto made = derived.lower_bound({&query, 0}); made != derived.end() && made->first == &query; ++made)
            journey.visits[statement].outputs.push_back(&query.outputs[made->second]);
    }
    return journey;
}

}  // namespace joinlens::ksqldb
