#include "model/kylin/report.h"

#include <algorithm>
#include <span>

namespace joinlens::kylin {

std::optional<QueryPart> matchQuery(const BoundStatement& statement, const Catalog& catalog, ScriptPart script)
{
    if (script.models().empty())
        return std::nullopt;
    const BoundQuery& query = *statement.query;
    script.settings = settingsAt(script.settings, catalog, statement.range.begin);
    auto contexts = std::make_shared<const Contexts>(contextsOf(query, catalog, script.settings, script.models()));
    std::vector<Match> matches = matchModels(query, *contexts, script.models(), script.settings);
    if (matches.empty())
        return std::nullopt;
    return QueryPart{script, std::move(contexts), std::move(matches)};
}

std::vector<std::string> lostModels(const QueryPart& before, const BoundQuery& edited, const Catalog& catalog)
{
    if (std::ranges::none_of(before.matches, &Match::matches))
        return {};
    const std::span<const Model> models = before.script.models();
    const Settings& settings = before.script.settings;
    const Contexts contexts = contextsOf(edited, catalog, settings, models);
    std::vector<std::string> lost;
    for (const Match& match : before.matches) {
        const auto stillMatches = [&match](const Match& other) {
            return other.matches && other.mapping.size() >= match.mapping.size();
        };
        if (match.matches
            && std::ranges::none_of(matchModels(edited, contexts, models.subspan(match.model, 1), settings),
                                    stillMatches))
            appendOnce(lost, models[match.model].name);
    }
    return lost;
}

std::vector<AssumedKey> lookupKeys(const ScriptPart& script, const Catalog& catalog)
{
    std::vector<AssumedKey> keys;
    for (const Model& model : script.models()) {
        for (const GraphJoin& join : model.graph.joins) {
            const std::string& identity = model.graph.tables[join.child].identity;
            const std::size_t dot = identity.rfind('.');
            const std::optional<TableId> table =
                catalog.find(identity.substr(0, dot), identity.substr(dot + 1), INT_MAX - 1);
            if (!table || join.toMany || !join.nonEqui.empty())
                continue;
            AssumedKey key{*table, {}};
            for (const std::string& name : join.childColumns) {
                // A computed column has no values of its own to keep apart.
                if (const std::optional<int> column = catalog[*table].findColumn(name);
                    column && !catalog[*table].columns[*column].pseudo)
                    key.columns.push_back(*column);
            }
            if (key.columns.size() == join.childColumns.size() && !key.columns.empty())
                appendOnce(keys, key);
        }
    }
    return keys;
}

const std::vector<FindingKind>& findingKinds()
{
    static const std::vector<FindingKind> kinds{
        {.code = "unsound-model-match", .title = "Kylin would give other results"},
        {.code = "model-has-left-join", .title = "A model has this join as LEFT"},
        {.code = "left-join-for-model", .title = "LEFT for the model's sake"}};
    return kinds;
}

}  // namespace joinlens::kylin
