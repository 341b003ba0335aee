// Kylin's parts of a report.

#pragma once

#include "model/findings/finding.h"
#include "model/kylin/match.h"
#include "model/kylin/model_files.h"

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace joinlens::kylin {

struct ScriptPart {
    std::shared_ptr<const ModelFiles> files = std::make_shared<const ModelFiles>();
    Settings settings = {};

    const std::vector<Model>& models() const { return files->models; }
};

/// Of a query that was held against at least one model.
struct QueryPart {
    ScriptPart script;
    std::shared_ptr<const Contexts> contexts;
    std::vector<Match> matches;  // Never empty.
    bool audited = false;

    const Model& modelOf(const Match& match) const { return script.models()[match.model]; }
    const Context& contextOf(const Match& match) const { return contexts->contexts[match.context]; }
};

/// Nothing if there is no model, or the query has no table.
std::optional<QueryPart> matchQuery(const BoundQuery& query, const Catalog& catalog, const ScriptPart& script);
/// The names of the models that match the query, and would no longer match the edited one.
std::vector<std::string> lostModels(const QueryPart& before, const BoundQuery& edited, const Catalog& catalog);
/// Those of its diagnostics that have a title or a topic.
const std::vector<FindingKind>& findingKinds();

}  // namespace joinlens::kylin
