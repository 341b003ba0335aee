#pragma once

#include "model/base/progress.h"
#include "model/nulls/effective_joins.h"
#include "model/prove/proof.h"

#include <optional>
#include <string>

namespace joinlens {

struct ProvedQuery {
    const BoundQuery& query;
    const Catalog& catalog;
    const JoinVerdicts& verdicts;
};

/// A shallow attempt only merges subqueries, and needs no solver.
enum class ProofDepth { Shallow, Deep };

struct ProofAttempt {
    std::optional<Proof> proof;
    std::string obstacle = {};  // A sentence, if there is more to say than that none was found.
};

/// A proof says that the two give the same bag of rows on all data that respects the declarations, and on which both
/// run without an error. The same queries always give the same answer. Throws `Interrupted`.
ProofAttempt proveEquivalent(const ProvedQuery& first, const ProvedQuery& second, ProofDepth depth,
                             ConstantFolder& folder, const Progress& progress);

}  // namespace joinlens
