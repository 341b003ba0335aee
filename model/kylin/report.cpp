#include "model/kylin/report.h"

#include <algorithm>
#include <span>

namespace joinlens::kylin {

std::optional<QueryPart> matchQuery(const BoundQuery& query, const Catalog& catalog, const ScriptPart& script)
{
    if (script.models().empty())
        return std::nullopt;
    auto contexts =
        std::make_shared<const Contexts>(contextsOf(query, catalog, script.settings.nonEquiModels, script.models()));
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
    const Contexts contexts = contextsOf(edited, catalog, settings.nonEquiModels, models);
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

const std::vector<FindingKind>& findingKinds()
{
    static const std::vector<FindingKind> kinds{
        {.code = "unsound-model-match", .title = "Kylin would give other results"}};
    return kinds;
}

}  // namespace joinlens::kylin
