#pragma once

#include "model/kylin/join_graph.h"

namespace joinlens::kylin {

/// A SELECT that spells out the model's joins, in order, with its filter.
/// `expand` writes a computed key as its expression, and not by its name.
std::string modelSql(const Model& model, bool expand = true);
/// The same as a named statement, which reads back as a model.
std::string modelScript(const Model& model);

/// The models that the script's SELECTs spell out. `path` names unnamed ones, and is for messages. Throws `FileError`.
std::vector<Model> modelsFromSql(std::string sql, const std::string& path);

/// As `shapeOf` gives it, for an expression over the graph's aliases. Empty if it cannot be read.
std::string canonicalExpression(const JoinGraph& graph, const std::string& sql);
/// As `conditionSignature` gives it. One that cannot be read equals no other.
std::string canonicalCondition(const JoinGraph& graph, const std::string& sql);
std::string columnSql(const std::string& alias, const std::string& column);

}  // namespace joinlens::kylin
