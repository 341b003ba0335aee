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
    ScriptPart script;  // With the settings that are in force at the query.
    std::shared_ptr<const Contexts> contexts;
    std::vector<Match> matches;  // Never empty.
    bool audited = false;

    const Model& modelOf(const Match& match) const { return script.models()[match.model]; }
    const Context& contextOf(const Match& match) const { return contexts->contexts[match.context]; }
};

/// Nothing if there is no model, or the query has no table.
std::optional<QueryPart> matchQuery(const BoundStatement& statement, const Catalog& catalog, ScriptPart script);
/// The names of the models that match the query, and would no longer match the edited one.
std::vector<std::string> lostModels(const QueryPart& before, const BoundQuery& edited, const Catalog& catalog);
/// The keys on which the models declare their lookups many-to-one.
std::vector<AssumedKey> lookupKeys(const ScriptPart& script, const Catalog& catalog);
/// Those of its diagnostics that have a title or a topic.
const std::vector<FindingKind>& findingKinds();

}  // namespace joinlens::kylin
