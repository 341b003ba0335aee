#pragma once

#include "model/kylin/join_graph.h"

namespace joinlens::kylin {

struct ModelProblem {
    std::string source;
    std::string message;
    std::optional<std::size_t> written = {};
};

struct ModelFiles {
    std::vector<Model> models;
    std::vector<Table> tables;  // From table JSON, with the models' computed columns.
    std::vector<ModelProblem> problems;
    std::vector<std::string> leftOut;  // Why an entry of a listing, or a second version of a table, is not among those.
};

/// Each path is a model as JSON or as a SELECT in a `.sql` file, or a folder searched for model and table JSON.
/// A bad file becomes a problem, and the others are still read.
ModelFiles readModels(const std::vector<std::string>& paths, const std::vector<std::string>& written);
/// Changes when any of that does.
std::string stampOf(const std::vector<std::string>& paths, const std::vector<std::string>& written);

/// The models in JSON text: one, an array of them, or a REST listing. `tables` helps to place keys that have no alias.
/// An entry that is bad beside others, or marked as broken, only adds to `leftOut`. Throws `FileError`.
std::vector<Model> modelsFromJson(const std::string& json, const std::string& path, const std::vector<Table>& tables,
                                  std::vector<std::string>& leftOut);
/// Nothing if the JSON is not that of a table.
std::optional<Table> tableFromJson(const std::string& json, const std::string& path);

}  // namespace joinlens::kylin
