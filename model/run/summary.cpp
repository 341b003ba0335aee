#include "model/run/summary.h"

#include "model/query/stages.h"

namespace joinlens {

namespace {

std::vector<Step> stepsOf(const BoundQuery& query)
{
    std::vector<Step> steps;
    for (const RelationId id : query.relations.ids())
        steps.emplace_back(id);
    for (const JoinId id : query.joins.ids())
        steps.emplace_back(id);
    for (const BlockId id : query.bottomUp) {
        steps.emplace_back(id);
        const auto stages = static_cast<int>(stagesOf(query, id).size());
        for (int index = 0; index < stages; ++index)
            steps.emplace_back(StageId{id, index});
    }
    return steps;
}

std::vector<RecordKeying> upTo(JoinId join, std::vector<RecordKeying> keying)
{
    while (!keying.empty() && keying.back().join != join)
        keying.pop_back();
    return keying;
}

}  // namespace

RunSummary summarize(const Run& run, const BoundQuery& query, const std::vector<RecordKeying>& keying,
                     const Progress& progress)
{
    RunSummary summary;
    summary.error = run.error();
    summary.totals = run.totals();
    summary.result = listingOf(run.grid({query.root}, progress), progress);
    for (const Step step : stepsOf(query)) {
        if (const std::optional<Count> rows = run.rows(step))
            summary.rows[step] = *rows;
    }
    for (const JoinId id : query.joins.ids()) {
        if (std::optional<JoinCounts> counts = run.counts(id)) {
            summary.joins[id] = {.counts = std::move(*counts),
                                 .leftKeys = run.keys(id, Side::Left),
                                 .rightKeys = run.keys(id, Side::Right),
                                 .keyTable = listingOf(run.keyTable(id, upTo(id, keying), progress), progress)};
        }
    }
    return summary;
}

}  // namespace joinlens
