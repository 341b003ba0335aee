#pragma once

#include "model/kylin/join_graph.h"

namespace joinlens::kylin {

struct ModelFiles {
    std::vector<Model> models;
    std::vector<Table> tables;  // From table JSON.
};

/// A model as JSON or as a SELECT in a `.sql` file, or a folder searched for model and table JSON.
/// Throws `FileError`.
ModelFiles readModels(const std::string& path);

/// The models in JSON text: one, an array of them, or a REST listing. `tables` helps to place keys that have no alias.
std::vector<Model> modelsFromJson(const std::string& json, const std::string& path, const std::vector<Table>& tables);
/// Nothing if the JSON is not that of a table.
std::optional<Table> tableFromJson(const std::string& json, const std::string& path);

}  // namespace joinlens::kylin
