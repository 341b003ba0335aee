#include "model/backends/memory/memory_run.h"

#include "model/backends/memory/chosen_rows.h"
#include "model/backends/memory/key_questions.h"
#include "model/backends/memory/losses.h"
#include "model/backends/memory/repeats.h"
#include "model/backends/memory/run_grids.h"
#include "model/backends/memory/sampler.h"
#include "model/backends/memory/subquery_joins.h"
#include "model/backends/memory/tracer.h"
#include "model/base/ui_thread.h"

#include <cassert>

namespace joinlens {

namespace {

SideCounts countsOf(const JoinSide& side)
{
    return {.rows = side.rows->size(),
            .unmatched = side.unmatched,
            .nullKeys = side.nullKeys,
            .mostPartners = side.mostPartners};
}

}  // namespace

const std::shared_ptr<const Evidence>& MemoryRun::walked(const Progress& progress) const
{
    assert(!UiThreadMark::isHere());
    progress.check();
    return m_evidence;
}

std::optional<JoinCounts> MemoryRun::counts(JoinId join) const
{
    const std::optional<JoinRun>& ran = m_evidence->run.joins[join];
    if (!ran)
        return std::nullopt;
    JoinCounts counts{.left = countsOf(ran->left),
                      .right = countsOf(ran->right),
                      .matchedPairs = ran->matchedPairs,
                      .outputRows = ran->output->size()};
    if (const auto fates = m_evidence->fates.find(join); fates != m_evidence->fates.end()) {
        const RowFates& later = fates->second;
        for (std::size_t i = 0; i < later.steps.size(); ++i) {
            if (const auto* stage = std::get_if<StageId>(&later.steps[i]); stage && later.paddedDropped[i] > 0)
                counts.paddedDropped.emplace(*stage, later.paddedDropped[i]);
        }
    }
    return counts;
}

KeySummary MemoryRun::keys(JoinId join, Side side) const
{
    return summaryOf(m_evidence->misses.at(join).side(side), m_evidence->join(join), side);
}

std::vector<Total> MemoryRun::totals() const
{
    std::vector<Total> totals;
    for (const TracedTotal& traced : m_evidence->totals)
        totals.push_back(traced.total);
    return totals;
}

SharedGrid MemoryRun::grid(const RowChoice& choice, const Progress& progress) const
{
    return gridOf(walked(progress), choice, progress);
}

SharedGrid MemoryRun::keyTable(JoinId join, const std::vector<RecordKeying>& keying, KeyTableOrder order,
                               const Progress& progress) const
{
    return keyTableOf(walked(progress), join, keying, order);
}

std::optional<RowExamples> MemoryRun::examples(const RowChoice& choice, const Progress& progress) const
{
    return examplesOf(*walked(progress), choice, progress);
}

std::optional<Trace> MemoryRun::trace(const RowRef& row, const Progress& progress) const
{
    return traceOf(*walked(progress), row, progress);
}

JoinSample MemoryRun::sample(JoinId join, const Progress& progress) const
{
    return sampleOf(*walked(progress), join, progress);
}

std::optional<SubqueryJoin> MemoryRun::subqueryJoin(StageId stage, const Progress& progress) const
{
    return subqueryJoinOf(*walked(progress), stage, progress);
}

KeyShape MemoryRun::shape(JoinId join, Side side, const Progress& progress) const
{
    return shapeOf(*walked(progress), join, side, progress);
}

Losses MemoryRun::losses(JoinId join, Side side, const Progress& progress) const
{
    return lossesOf(*walked(progress), join, side, progress);
}

bool MemoryRun::mayShareKeys(JoinId join, const Progress& progress) const
{
    return joinlens::mayShareKeys(*walked(progress), join, progress);
}

Repeats MemoryRun::repeats(JoinId join, Side side, const std::vector<ExprId>& values, const Progress& progress) const
{
    return repeatsOf(*walked(progress), join, side, values, progress);
}

RowExamples MemoryRun::openRangeMatches(JoinId join, const RangeTest& range, bool upper, const Progress& progress) const
{
    return openRangeMatchesOf(*walked(progress), join, range, upper, progress);
}

KeySurvey MemoryRun::survey(JoinId join, std::size_t key, const Progress& progress) const
{
    return surveyOf(walked(progress)->join(join), key, progress);
}

std::optional<KeyPair> MemoryRun::looseMatch(JoinId join, std::size_t key, Looseness looseness,
                                             const Progress& progress) const
{
    return looseMatchOf(walked(progress)->join(join), key, looseness, progress);
}

NullMatches MemoryRun::nullMatches(JoinId join, const Progress& progress) const
{
    return nullMatchesOf(*walked(progress), join, progress);
}

std::optional<Row> MemoryRun::repeatedKey(RelationId relation, const std::vector<int>& columns,
                                          const Progress& progress) const
{
    const SharedRowSet& rows = walked(progress)->run.relations[relation];
    if (!rows)
        return std::nullopt;
    Columns key;
    for (const int column : columns)
        key.push_back(rows->column({relation, column}));
    return repeatedKeyOf(key, rows->size(), progress);
}

}  // namespace joinlens
