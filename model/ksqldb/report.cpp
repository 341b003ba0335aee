#include "model/ksqldb/report.h"

#include <algorithm>

namespace joinlens::ksqldb {

const JoinStep* QueryPart::stepOf(JoinId join) const
{
    const auto found = std::ranges::find(plan.steps, join, &JoinStep::join);
    return found == plan.steps.end() ? nullptr : &*found;
}

// An input that is not repartitioned keeps its key, and so does the left table of a foreign-key join.
std::vector<RecordKeying> keyingOf(const QueryPart& part)
{
    const Table& first = part.script->catalog[part.query()[part.plan.sources.front()].table];
    std::vector<RecordKeying> keying;
    for (const JoinStep& step : part.plan.steps) {
        keying.push_back({.join = step.join, .keepsEarlierKey = !step.leftRekeyed});
        if (step.foreignKey)
            keying.back().firstTablesKey = first.primaryKey;
    }
    return keying;
}

const std::vector<FindingKind>& findingKinds()
{
    static const std::vector<FindingKind> kinds{
        {.code = "pull-query-join", .title = "A pull query cannot join"},
        {.code = "missing-property", .title = "A property is missing"},
        {.code = "outside-window", .title = "No pair is within the window"},
        {.code = "table-row-is-later", .title = "The table's row is later"},
        {.code = "synthetic-key-unaliased", .topic = Topic::RecordKey},
    };
    return kinds;
}

}  // namespace joinlens::ksqldb
