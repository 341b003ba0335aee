#include "model/check/targets.h"

#include "model/base/json.h"
#include "model/project/dbt_document.h"

#include <QFileInfo>

namespace joinlens {

namespace {

CheckedFile modelTarget(const dbt::Project& project, dbt::NodeId id)
{
    return {.path = project.pathOf(id), .node = id, .model = project.manifest()[id].label};
}

/// The same for every way to write a file's path.
std::string identityOf(const std::string& path)
{
    const QString canonical = QFileInfo(qs(path)).canonicalFilePath();
    return canonical.isEmpty() ? path : canonical.toStdString();
}

}  // namespace

std::vector<CheckedFile> targetsOf(const CheckRequest& request)
{
    std::vector<CheckedFile> models;
    if (request.project) {
        for (const dbt::NodeId id : request.project->manifest().models())
            models.push_back(modelTarget(*request.project, id));
    }
    if (request.paths.empty())
        return models;

    std::map<std::string, const CheckedFile*> modelsByFile;
    for (const CheckedFile& model : models)
        modelsByFile[identityOf(model.path)] = &model;
    std::vector<CheckedFile> targets;
    std::set<std::pair<std::string, std::optional<dbt::NodeId>>> seen;
    const auto add = [&](const CheckedFile& target) {
        if (seen.emplace(identityOf(target.path), target.node).second)
            targets.push_back(target);
    };
    for (const std::string& path : request.paths) {
        if (request.project && path.starts_with(modelPrefix)) {
            add(modelTarget(*request.project, modelNamed(*request.project, path)));
            continue;
        }
        if (path != "-" && !path.starts_with("example:") && !fileExists(path))
            throw FileError(path, path.starts_with(modelPrefix) ? "a model needs --dbt PATH"
                                                                : "there is no such file or folder");
        for (const std::string& file : filesAt(path, {"sql"}, true)) {
            const auto model = modelsByFile.find(identityOf(file));
            add(model == modelsByFile.end() ? CheckedFile{file} : *model->second);
        }
    }
    return targets;
}

}  // namespace joinlens
