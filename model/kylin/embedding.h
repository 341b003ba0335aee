#pragma once

#include "model/kylin/join_graph.h"

namespace joinlens::kylin {

constexpr int unmapped = -1;
/// For each table of the query, its table in the model, or `unmapped`.
using Mapping = std::vector<int>;

/// One attempt to lay a query's graph onto a model's.
struct Attempt {
    const JoinGraph& query;
    const JoinGraph& model;
    std::vector<bool> leftOrInner = {};  // For each join of the query: whether the rewrite freed it.
    Settings settings = {};

    /// `forward` says that the query's parent stands for the model's parent.
    bool sameKeys(int queryJoin, int modelJoin, bool forward) const;
    bool sameType(int queryJoin, int modelJoin, bool forward) const;
    /// Whether a match must use this model join, once its parent is mapped.
    bool isRequired(int modelJoin) const;
};

/// A mapping that obeys all of Kylin's rules. Takes polynomial time, twin joins or not.
std::optional<Mapping> findMapping(const Attempt& attempt);

/// The mapping that comes nearest, for explaining a miss.
Mapping nearestMapping(const Attempt& attempt);

}  // namespace joinlens::kylin
