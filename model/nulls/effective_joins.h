#pragma once

#include "model/nulls/abstract_evaluator.h"
#include "model/query/stages.h"

namespace joinlens {

/// One link in the argument that a join's padded rows never show in the result.
struct ProofStep {
    enum class Kind {
        PadsFurther,  // They match nothing in a later outer join, which pads them further.
        PassedOn,     // They leave a subquery or CTE, and are read as `relation`.
        FormGroups,   // Every aggregate ignores them, so they matter only in groups of their own.
        FailsFilter,
        FailsJoin,
        Ignored,     // Every aggregate ignores them, and there is only one group.
        NeverEqual,  // They put NULL into an IN subquery, where it matches nothing.
    };
    Kind kind{};
    SourceRange range;
    std::optional<ExprId> term = {};
    std::vector<ValueStep> working = {};
    JoinId join{};
    RelationId relation{};
    BlockId block{};
    StageKind filter = StageKind::Where;
    Side padded{};  // The input of `join` in which they find no partner.

    bool isConclusion() const
    {
        return kind != Kind::PadsFurther && kind != Kind::PassedOn && kind != Kind::FormGroups;
    }
};

struct Reduction {
    Side padded{};                 // The input that is NULL in the rows that never show.
    std::vector<ProofStep> steps;  // With a conclusion for each use of a CTE.

    const ProofStep& conclusion() const { return steps.back(); }
};

struct JoinVerdict {
    JoinKind effective = JoinKind::Inner;
    /// None means "not proved", which is weaker than "padded rows survive".
    std::vector<Reduction> reductions;
    /// The IS NULL test that keeps only the rows without a partner.
    std::optional<ExprId> antiJoinTest;
};

using JoinVerdicts = IdVector<JoinId, JoinVerdict>;

/// Writing every join as its effective type leaves the query's result the same, on any data.
JoinVerdicts effectiveJoins(const BoundQuery& query, ConstantFolder& folder);
JoinVerdicts joinsAsWritten(const BoundQuery& query);

}  // namespace joinlens
