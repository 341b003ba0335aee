#pragma once

#include "model/query/range_tests.h"
#include "model/run/grid.h"
#include "model/run/join_sample.h"
#include "model/run/key_shapes.h"
#include "model/run/row_choice.h"
#include "model/run/suggestions.h"

#include <memory>
#include <optional>
#include <vector>

namespace joinlens {

class Run;

/// An IN or EXISTS as a join. Its query is a copy of the one that was run, with that one join more.
struct SubqueryJoin {
    std::shared_ptr<const BoundQuery> query;
    JoinId join{};
    std::shared_ptr<const Run> run;
};

enum class KeyTableOrder {
    AsJoined,
    KindsFirst,  // It starts with one row of each kind, and among those are the kinds that the join drops.
};

/// One query on one backend. Nothing outside it sees a row number.
///
/// What takes no `Progress` was worked out when the run was opened. The rest may walk rows, so any thread but the UI's
/// may ask, also several at once; it throws `Interrupted`, and `SqlError` if something cannot be computed.
/// A step that was not run gives nothing, and a join that has no `counts` must be asked nothing else.
class Run {
public:
    virtual ~Run() = default;

    /// Who has counted, such as "PostgreSQL 15.20". Empty if that was JoinLens itself.
    virtual std::string engine() const = 0;
    /// What stopped the result. Steps that do not depend on it are still counted.
    virtual std::optional<Diagnostic> error() const = 0;
    /// Of what could not be computed, though the result does not need it.
    virtual Diagnostics notices() const = 0;
    virtual bool hasReadTables() const = 0;

    virtual std::optional<Count> rows(Step step) const = 0;
    virtual std::optional<JoinCounts> counts(JoinId join) const = 0;
    virtual KeySummary keys(JoinId join, Side side) const = 0;
    /// For each SUM and then each COUNT of the SELECT list that the result comes from.
    virtual std::vector<Total> totals() const = 0;
    /// For the SUMs, AVGs and plain COUNTs of columns in every block.
    virtual std::vector<Inflation> inflations() const = 0;
    virtual std::vector<Merging> mergings() const = 0;

    /// Null if the backend cannot list such rows. So may a key table be.
    virtual SharedGrid grid(const RowChoice& choice, const Progress& progress) const = 0;
    /// One row for each output row of the join: the left keys, the right keys, the record key and, as remarks, where
    /// the row comes from and what becomes of it. The record key is the first key that is not NULL, unless `keying` has
    /// the chain of joins up to this one. A join without an equality shows the columns of its condition, and has none.
    virtual SharedGrid keyTable(JoinId join, const std::vector<RecordKeying>& keying, KeyTableOrder order,
                                const Progress& progress) const = 0;
    virtual std::optional<RowExamples> examples(const RowChoice& choice, const Progress& progress) const = 0;
    /// The reference must come from this run's grids, or from those of its backend's tables.
    virtual std::optional<Trace> trace(const RowRef& row, const Progress& progress) const = 0;
    virtual JoinSample sample(JoinId join, const Progress& progress) const = 0;

    /// Nothing if the subquery is correlated and more than a filtered table, or would make too many pairs.
    virtual std::optional<SubqueryJoin> subqueryJoin(StageId stage, const Progress& progress) const = 0;

    virtual KeyShape shape(JoinId join, Side side, const Progress& progress) const = 0;
    virtual Losses losses(JoinId join, Side side, const Progress& progress) const = 0;
    /// Whether any key of one input is in the other one before that is filtered, or might be.
    virtual bool mayShareKeys(JoinId join, const Progress& progress) const = 0;
    virtual Repeats repeats(JoinId join, Side side, const std::vector<ExprId>& values,
                            const Progress& progress) const = 0;
    /// The rows that would have a partner if a NULL at that end left the range open.
    virtual RowExamples openRangeMatches(JoinId join, const RangeTest& range, bool upper,
                                         const Progress& progress) const = 0;

    // `key` counts among those of `classifyTerms`.
    virtual KeySurvey survey(JoinId join, std::size_t key, const Progress& progress) const = 0;
    virtual std::optional<KeyPair> looseMatch(JoinId join, std::size_t key, Looseness looseness,
                                              const Progress& progress) const = 0;
    virtual NullMatches nullMatches(JoinId join, const Progress& progress) const = 0;
    /// The first that several rows of the relation have in these columns, with no NULL in it.
    virtual std::optional<Row> repeatedKey(RelationId relation, const std::vector<int>& columns,
                                           const Progress& progress) const = 0;
    /// What `suggestJoins` makes of the rows of two relations. `query` is the one that was run.
    virtual std::vector<Suggestion> suggestions(const BoundQuery& query, RelationId first, RelationId second,
                                                const Catalog& catalog, const Progress& progress) const;
};

using SharedRun = std::shared_ptr<const Run>;

}  // namespace joinlens
