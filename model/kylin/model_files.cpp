#include "model/kylin/model_files.h"

#include "model/data/files.h"
#include "model/kylin/contexts.h"
#include "model/query/bound_script.h"
#include "model/query/describe.h"

#include <fmt/core.h>

namespace joinlens::kylin {

namespace {

std::vector<Model> modelsFromSql(const std::string& path)
{
    const BoundScript script = bindScript(readTextFile(path), {Dialect::Kylin});
    const auto fail = [&](SourceRange range, const std::string& cause) {
        const Place place = LineIndex(*script.text).placeOf(range.begin);
        return FileError(fmt::format("{}:{}:{}", path, place.line, place.column), cause);
    };
    for (const Diagnostic& diagnostic : script.diagnostics) {
        if (diagnostic.severity == Severity::Error)
            throw fail(diagnostic.range, diagnostic.message);
    }
    std::vector<Model> models;
    for (const BoundStatement& statement : script.statements) {
        if (!statement.holdsSelect)
            continue;
        const BoundQuery& query = *statement.query;
        Contexts cut = contextsOf(query, script.catalog, true);
        if (!cut.cuts.empty())
            throw fail(query[cut.cuts[0].join].keywords, "a model cannot have this join, because " + cut.cuts[0].why);
        if (cut.contexts.size() != 1)
            throw fail(statement.range, "a model is one SELECT that joins tables to a fact table");
        const std::string unnamed = fileStem(path) + (models.empty() ? "" : fmt::format("_{}", models.size() + 1));
        models.push_back(
            {statement.target.empty() ? unnamed : statement.target, path, std::move(cut.contexts[0].graph)});
    }
    return models;
}

}  // namespace

ModelFiles readModels(const std::string& path)
{
    ModelFiles found;
    if (fileSuffix(path) == "sql") {
        found.models = modelsFromSql(path);
    } else {
        std::vector<std::pair<std::string, std::string>> others;
        for (const std::string& file : filesAt(path, {"json"}, true)) {
            std::string json = readTextFile(file);
            if (std::optional<Table> table = tableFromJson(json, file))
                found.tables.push_back(std::move(*table));
            else
                others.emplace_back(file, std::move(json));
        }
        for (const auto& [file, json] : others)
            append(found.models, modelsFromJson(json, file, found.tables));
    }
    if (found.models.empty() && found.tables.empty())
        throw FileError(path, "there is no Kylin model in it: JSON with a fact_table, or a SELECT in a .sql file");
    for (Model& model : found.models)
        model.source = path;
    return found;
}

}  // namespace joinlens::kylin
