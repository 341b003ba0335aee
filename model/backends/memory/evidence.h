#pragma once

#include "model/backends/memory/key_misses.h"
#include "model/backends/memory/runner.h"
#include "model/backends/memory/totals.h"

namespace joinlens {

/// A query's run, and what can be learned from it. Immutable, so any thread may read it.
struct Evidence {
    QueryRun run;
    std::map<TableId, SharedTable> tables;  // Those that it read.
    std::map<JoinId, RowFates> fates;
    std::map<JoinId, KeyMisses> misses;
    std::vector<Total> totals;
    std::vector<Inflation> inflations;

    const JoinRun* join(JoinId id) const
    {
        const std::optional<JoinRun>& ran = run.joins[id];
        return ran ? &*ran : nullptr;
    }
    /// For asking more of the same rows. This object must outlive the result.
    Evaluator evaluator(SqliteHost& sqlite, const BoundQuery& query) const;
};

/// Throws `Interrupted`.
std::shared_ptr<const Evidence> gatherEvidence(SqliteHost& sqlite, const BoundQuery& query, const TableReader& tables,
                                               std::size_t maxRows);

/// What people would call the row: its first text, or else its first value.
std::string rowLabel(const BoundQuery& query, const RowSet& rows, std::size_t row);

}  // namespace joinlens
