#pragma once

#include "model/run/keys.h"
#include "model/run/totals.h"

#include <optional>
#include <string>
#include <vector>

namespace joinlens {

/// Some of the rows at a step: what one count or one finding stands for.
struct RowChoice {
    enum class Part {
        Output,
        Dropped,    // Of a stage: what goes in and does not come out.
        NullValue,  // Of a block: the rows for which its first column is NULL.
        Matched,    // Of a join.
        // These are rows of a join's `side`.
        Unmatched,
        Repeated,
        NullKey,
        FailingTerm,
        Lost,         // Those that `Losses` counts.
        AlonePadded,  // Those that have no partner, and are a group by themselves.
        LostLater,    // Those whose last copy is dropped by `lostAt`.
    };

    Step step;
    Part part = Part::Output;
    Side side = Side::Left;
    std::optional<MissCause> cause = {};  // Narrows `Unmatched`.
    std::optional<ExprId> term = {};
    std::optional<Step> lostAt = {};
    /// Leaves out the rows that hold no row of this total's table.
    std::optional<ExprId> total = {};

    bool operator==(const RowChoice&) const = default;
};

enum class TotalChange { Dropped, Repeated };

/// The rows that one bar of a total's waterfall stands for.
RowChoice rowsOfTotalStep(const BoundQuery& query, const Total& total, const TotalStep& step, TotalChange change);
/// "Rows of orders with no partner in customers"
std::string titleOf(const BoundQuery& query, const RowChoice& choice);

/// A few of some rows, as people would call them.
struct RowExamples {
    Count rows = 0;
    std::vector<std::string> labels = {};  // Each once. None if such rows have nothing to go by.
    Count labelled = 0;                    // How many of the rows have one of those.
    /// Whose rows these are. Each counts once, however often earlier joins have repeated it.
    std::optional<RelationId> of = {};
};

/// The left rows of a join that would have a partner if NULL equalled NULL.
struct NullMatches {
    RowExamples rows;
    Row firstKey = {};
    std::vector<bool> isEverNull = {};  // For each key of the join.
};

}  // namespace joinlens
