#pragma once

#include "model/kylin/match.h"

namespace joinlens::kylin {

/// A query that misses a model, in one of its contexts.
struct Miss {
    const BoundScript& script;
    const BoundStatement& statement;
    const Context& context;
    const Model& model;
    const Match& match;
    const Settings& settings;
};

/// An edit of the query that is proved to keep its results, and after which the model matches. Throws `Interrupted`.
std::optional<Fix> matchingRewrite(Interpreter& interpreter, const Miss& miss);

/// For an INNER query on a LEFT model: LEFT JOIN with a test of the key, after which the model matches with every
/// setting off. Throws `Interrupted`.
std::optional<Fix> leftJoinRemedy(Interpreter& interpreter, const Miss& miss);

/// Which setting would have to change, or else which of the model's joins.
std::vector<std::string> adviceFor(const Miss& miss);

}  // namespace joinlens::kylin
