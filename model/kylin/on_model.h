#pragma once

#include "model/kylin/match.h"

namespace joinlens::kylin {

/// A model's joins, bound against the tables of a script.
struct BoundModel {
    BoundScript script;
    std::vector<RelationId> relations;  // For each table of the model's graph.
    std::vector<JoinId> joins;          // For each of its joins.
    std::string problem;                // If this is set, the rest is not.

    const BoundQuery& query() const { return *script.statements[0].query; }
};

BoundModel bindModel(const BoundScript& script, const Model& model, bool expandComputed);

/// A query, and the same with one context's joins replaced by the model's. Both read the bound model's catalog.
struct QueryPair {
    BoundQuery asked;
    BoundQuery onModel;
};

/// `kept` says which of the model's joins to apply, and must include those that are mapped.
/// Throws `SqlError` for a context whose shape does not allow it.
QueryPair queryOnModel(const BoundQuery& query, const Context& context, const Mapping& mapping, const Model& model,
                       const BoundModel& bound, const std::vector<bool>& kept);

}  // namespace joinlens::kylin
