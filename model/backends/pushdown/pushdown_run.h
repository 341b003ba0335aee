#pragma once

#include "model/backends/pushdown/evidence.h"

#include <memory>
#include <optional>
#include <vector>

namespace joinlens::pushdown {

/// What takes a `Progress` may ask the engine, in a transaction of its own once the report is done.
class PushdownRun final : public Run {
public:
    explicit PushdownRun(Evidence evidence) : m_evidence(std::move(evidence)) {}

    std::string engine() const override { return m_evidence.link->version(); }
    std::optional<Diagnostic> error() const override { return m_evidence.error; }
    Diagnostics notices() const override { return m_evidence.notices; }
    bool hasReadTables() const override { return true; }

    std::optional<Count> rows(Step step) const override { return m_evidence.rowsAt(step); }
    std::optional<JoinCounts> counts(JoinId join) const override;
    KeySummary keys(JoinId join, Side side) const override { return m_evidence.joins.at(join).side(side).misses; }
    std::vector<Total> totals() const override { return m_evidence.totals; }
    std::vector<Inflation> inflations() const override { return m_evidence.inflations; }
    std::vector<Merging> mergings() const override { return m_evidence.mergings; }

    SharedGrid grid(const RowChoice& choice, const Progress& progress) const override;
    SharedGrid keyTable(JoinId join, const std::vector<RecordKeying>& keying, KeyTableOrder order,
                        const Progress& progress) const override;
    std::optional<RowExamples> examples(const RowChoice& choice, const Progress& progress) const override;
    std::optional<Trace> trace(const RowRef& row, const Progress& progress) const override;
    JoinSample sample(JoinId join, const Progress& progress) const override;
    std::optional<SubqueryJoin> subqueryJoin(StageId stage, const Progress& progress) const override;

    KeyShape shape(JoinId join, Side side, const Progress& progress) const override;
    Losses losses(JoinId join, Side side, const Progress& progress) const override;
    bool mayShareKeys(JoinId join, const Progress& progress) const override;
    Repeats repeats(JoinId join, Side side, const std::vector<ExprId>& values, const Progress& progress) const override;
    RowExamples openRangeMatches(JoinId join, const RangeTest& range, bool upper,
                                 const Progress& progress) const override;
    KeySurvey survey(JoinId join, std::size_t key, const Progress& progress) const override;
    std::optional<KeyPair> looseMatch(JoinId join, std::size_t key, Looseness looseness,
                                      const Progress& progress) const override;
    NullMatches nullMatches(JoinId join, const Progress& progress) const override;
    std::optional<Row> repeatedKey(RelationId relation, const std::vector<int>& columns,
                                   const Progress& progress) const override;

private:
    Evidence m_evidence;
};

}  // namespace joinlens::pushdown
