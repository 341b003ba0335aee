#pragma once

#include "model/backends/memory/key_misses.h"
#include "model/backends/memory/runner.h"
#include "model/backends/memory/totals.h"
#include "model/run/backend.h"
#include "model/types/temporal.h"

#include <map>
#include <memory>
#include <vector>

namespace joinlens {

/// A query's run, and what was learned from it. Immutable, so any thread may read it.
struct Evidence {
    std::shared_ptr<const BoundQuery> query;
    Micros instant = 0;  // What `now()` gave.
    QueryRun run;
    std::map<TableId, SharedTable> tables;  // Those that it read.
    std::map<JoinId, RowFates> fates = {};  // Of the joins whose blocks finished.
    std::map<JoinId, JoinMisses> misses = {};
    std::vector<TracedTotal> totals = {};
    std::vector<Inflation> inflations = {};
    std::vector<Merging> mergings = {};

    /// It must have been run.
    const JoinRun& join(JoinId id) const { return run.joins[id].value(); }
};

/// Throws `Interrupted`.
std::shared_ptr<const Evidence> gatherEvidence(SqliteHost& sqlite, std::shared_ptr<const BoundQuery> query,
                                               const TableReader& tables, std::size_t maxRows);

/// Computes more on the same rows, on whichever thread asks.
class FollowUp {
public:
    FollowUp(const Evidence& evidence, const Progress& progress, std::size_t maxRows = highestMaxRows);

    Evaluator& evaluator() { return m_evaluator; }

private:
    MemoryBudget m_budget;
    SqliteHost m_sqlite;
    Evaluator m_evaluator;
};

}  // namespace joinlens
