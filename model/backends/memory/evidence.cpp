#include "model/backends/memory/evidence.h"

#include "model/backends/memory/inflations.h"
#include "model/types/temporal.h"

namespace joinlens {

namespace {

Evaluator evaluatorOn(const Evidence& evidence, SqliteHost& sqlite, std::size_t maxRows = highestMaxRows)
{
    const auto read = [&evidence](const Relation& relation) { return evidence.tables.at(relation.table); };
    return {sqlite, *evidence.query, evidence.run, read, maxRows};
}

}  // namespace

std::shared_ptr<const Evidence> gatherEvidence(SqliteHost& sqlite, std::shared_ptr<const BoundQuery> query,
                                               const TableReader& tables, std::size_t maxRows)
{
    auto evidence = std::make_shared<Evidence>();
    evidence->query = std::move(query);
    evidence->instant = currentInstant();
    const auto remembering = [&](const Relation& relation) {
        return evidence->tables[relation.table] = tables(relation);
    };
    QueryRun& run = evidence->run;
    run = runQuery(sqlite, *evidence->query, remembering, {.maxRows = maxRows});
    evidence->fates = rowFates(*evidence->query, run, sqlite.progress());

    Evaluator evaluator = evaluatorOn(*evidence, sqlite);
    for (const JoinId id : evidence->query->joins.ids()) {
        if (run.joins[id])
            evidence->misses[id] = keyMisses(evaluator, id, evidence->join(id));
    }
    if (!run.error) {
        evidence->inflations = inflationsOf(evaluator, run, run.notices);
        evidence->mergings = mergingsOf(evaluator, run, run.notices);
        Blamer blamer(evaluator, run, evidence->misses);
        evidence->totals = totalsOf(evaluator, run, blamer, run.notices);
    }
    return evidence;
}

FollowUp::FollowUp(const Evidence& evidence, const Progress& progress, std::size_t maxRows)
    : m_budget(defaultMemoryBudget()), m_sqlite(progress), m_evaluator(evaluatorOn(evidence, m_sqlite, maxRows))
{
    setClock(evidence.instant);
}

}  // namespace joinlens
