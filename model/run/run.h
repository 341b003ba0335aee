#pragma once

#include "model/run/grid.h"
#include "model/run/join_sample.h"
#include "model/run/row_choice.h"

#include <memory>
#include <optional>
#include <vector>

namespace joinlens {

/// One query on one backend. Nothing outside it sees a row number.
///
/// What takes no `Progress` was worked out when the run was opened. The rest may walk rows, so any thread but the UI's
/// may ask, also several at once; it throws `Interrupted`, and `SqlError` if something cannot be computed.
/// A step that was not run gives nothing, and a join that has no `counts` must be asked nothing else.
class Run {
public:
    virtual ~Run() = default;

    /// What stopped the result. Steps that do not depend on it are still counted.
    virtual std::optional<Diagnostic> error() const = 0;
    /// Of what could not be computed, though the result does not need it.
    virtual Diagnostics notices() const = 0;
    virtual bool hasReadTables() const = 0;

    virtual std::optional<Count> rows(Step step) const = 0;
    virtual std::optional<JoinCounts> counts(JoinId join) const = 0;
    virtual KeySummary keys(JoinId join, Side side) const = 0;
    /// For each SUM in the SELECT list whose argument comes from one table.
    virtual std::vector<Total> totals() const = 0;
    /// For the SUMs, AVGs and plain COUNTs of columns in every block.
    virtual std::vector<Inflation> inflations() const = 0;

    virtual SharedGrid grid(const RowChoice& choice, const Progress& progress) const = 0;
    /// One row for each output row of the join: the left keys, the right keys, the record key and, as remarks, where
    /// the row comes from and what becomes of it. The record key is the first key that is not NULL, unless `keying` has
    /// the chain of joins up to this one. A join without an equality shows the columns of its condition, and has none.
    virtual SharedGrid keyTable(JoinId join, const std::vector<RecordKeying>& keying,
                                const Progress& progress) const = 0;
    virtual std::optional<RowExamples> examples(const RowChoice& choice, const Progress& progress) const = 0;
    /// The reference must come from this run's grids, or from those of its backend's tables.
    virtual std::optional<Trace> trace(const RowRef& row, const Progress& progress) const = 0;
    virtual JoinSample sample(JoinId join, const Progress& progress) const = 0;

    // `key` counts among those of `classifyTerms`.
    virtual KeySurvey survey(JoinId join, std::size_t key, const Progress& progress) const = 0;
    virtual std::optional<KeyPair> looseMatch(JoinId join, std::size_t key, Looseness looseness,
                                              const Progress& progress) const = 0;
    virtual NullMatches nullMatches(JoinId join, const Progress& progress) const = 0;
    /// The first that several rows of the relation have in these columns, with no NULL in it.
    virtual std::optional<Row> repeatedKey(RelationId relation, const std::vector<int>& columns,
                                           const Progress& progress) const = 0;
};

using SharedRun = std::shared_ptr<const Run>;

}  // namespace joinlens
