#include "model/dbt/uses.h"

#include "model/query/catalog.h"
#include "model/sql/parser.h"

#include <algorithm>

namespace joinlens::dbt {

namespace {

std::vector<syntax::Path> tableNamesIn(const syntax::Script& script)
{
    std::vector<syntax::Path> paths;
    for (const syntax::From& from : script.sources) {
        if (const auto* table = std::get_if<syntax::TableName>(&from.node))
            paths.push_back(table->path);
    }
    return paths;
}

// Only the parser knows what a dialect makes of the quotes and the case.
Use useWrittenAs(std::string_view written, const Manifest& manifest, NodeId id, Dialect dialect)
{
    const std::vector<syntax::Path> paths = tableNamesIn(parseScript("SELECT 1 FROM " + std::string(written), dialect));
    if (paths.empty())
        return {id, "", manifest[id].identifier};
    return {id, databaseOf(paths[0]), paths[0].back().text};
}

void addOnce(std::vector<Use>& uses, Use use)
{
    if (std::ranges::find(uses, use.node, &Use::node) == uses.end())
        uses.push_back(std::move(use));
}

std::vector<Use> usesByTemplate(const Manifest& manifest, std::string_view script, const std::vector<NodeId>& parents,
                                Dialect dialect)
{
    std::vector<Use> uses;
    for (const Tag& tag : tagsIn(script)) {
        if (tag.kind == TagKind::Comment)
            continue;
        const std::string_view text = textIn(script, tag.range);
        for (const Mention& mention : mentionsIn(text)) {
            if (const std::optional<NodeId> id = manifest.resolve(mention, parents))
                addOnce(uses,
                        useWrittenAs("{{ " + std::string(textIn(text, mention.range)) + " }}", manifest, *id, dialect));
        }
    }
    return uses;
}

bool isWithQuery(const syntax::Script& script, const syntax::Path& path)
{
    const auto hasTheName = [&path](const syntax::Cte& cte) {
        return equalsIgnoringCase(cte.alias.name.text, path[0].text);
    };
    const auto definesIt = [&](const syntax::Query& query) { return std::ranges::any_of(query.ctes, hasTheName); };
    return path.size() == 1 && std::ranges::any_of(script.queries, definesIt);
}

// Without a schema, a name means what `ref` would, or else the one table that has it.
std::optional<Use> useByName(const Manifest& manifest, const syntax::Path& path, Dialect dialect)
{
    const std::string& name = path.back().text;
    std::vector<Use> fitting;
    for (const NodeId id : manifest.named(name)) {
        Use use = compiledUse(manifest, id, dialect);
        if (equalsIgnoringCase(use.name, name)
            && (path.size() == 1 || mayBeSameDatabase(use.database, databaseOf(path))))
            fitting.push_back(std::move(use));
    }
    if (fitting.size() > 1)
        std::erase_if(fitting, [&manifest](const Use& use) { return manifest[use.node].kind == NodeKind::Source; });
    if (fitting.size() != 1)
        return std::nullopt;
    return Use{fitting[0].node, databaseOf(path), name};
}

}  // namespace

Use compiledUse(const Manifest& manifest, NodeId id, Dialect dialect)
{
    return useWrittenAs(manifest[id].relation, manifest, id, dialect);
}

std::vector<Use> usesOfModel(const Manifest& manifest, NodeId model, Dialect dialect)
{
    const Node& node = manifest[model];
    std::vector<Use> uses;
    if (node.code == Code::Raw)
        uses = usesByTemplate(manifest, node.sql, node.parents, dialect);
    std::erase_if(uses, [&node](const Use& use) { return !contains(node.parents, use.node); });
    for (const NodeId parent : node.parents)
        addOnce(uses, compiledUse(manifest, parent, dialect));
    return uses;
}

std::vector<Use> usesOfScript(const Manifest& manifest, std::string_view script, std::optional<NodeId> model,
                              Dialect dialect)
{
    const std::vector<NodeId> parents = model ? manifest[*model].parents : std::vector<NodeId>();
    std::vector<Use> uses = usesByTemplate(manifest, script, parents, dialect);
    for (const NodeId parent : parents)
        addOnce(uses, compiledUse(manifest, parent, dialect));
    const syntax::Script parsed = parseScript(script, dialect);
    for (const syntax::Path& path : tableNamesIn(parsed)) {
        std::optional<Use> use = isWithQuery(parsed, path) ? std::nullopt : useByName(manifest, path, dialect);
        if (use && use->node != model)
            addOnce(uses, std::move(*use));
    }
    return uses;
}

}  // namespace joinlens::dbt
