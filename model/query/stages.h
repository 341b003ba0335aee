#pragma once

#include "model/query/bound_query.h"

namespace joinlens {

enum class StageKind { Where, SemiJoin, AntiJoin, Group, Having, Qualify, Expand, Distinct, Sort, DistinctOn, Limit };

/// One thing that a SELECT does to its rows after the joins.
struct Stage {
    StageKind kind{};
    std::vector<ExprId> terms = {};  // A filter's tests, the keys of a grouping, or the calls that give rows.
    SourceRange range = {};

    bool isFilter() const
    {
        return kind == StageKind::Where || kind == StageKind::SemiJoin || kind == StageKind::AntiJoin
               || kind == StageKind::Having || kind == StageKind::Qualify;
    }
    /// Whether it makes one row of several.
    bool merges() const { return kind == StageKind::Group || kind == StageKind::Distinct; }
    /// Whether it is part of WHERE, and so tests the joined rows before any grouping.
    bool isInWhere() const
    {
        return kind == StageKind::Where || kind == StageKind::SemiJoin || kind == StageKind::AntiJoin;
    }
    bool precedesWindows() const { return isInWhere() || kind == StageKind::Group || kind == StageKind::Having; }
};

/// In the order in which they run. WHERE's IN and EXISTS terms are stages of their own, after its other terms.
std::vector<Stage> stagesOf(const BoundQuery& query, BlockId id);

/// The subquery expression of `[NOT] IN (...)` or `[NOT] EXISTS (...)`.
std::optional<ExprId> membershipTest(const BoundQuery& query, ExprId term);

/// "WHERE", "GROUP BY"
std::string_view stageKeyword(StageKind kind);

}  // namespace joinlens
