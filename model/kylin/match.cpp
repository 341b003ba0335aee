#include "model/kylin/match.h"

#include "model/query/describe.h"
#include "model/sql/text.h"

#include <fmt/core.h>

namespace joinlens::kylin {

namespace {

// The table's own name, unless it is used twice.
std::string nameOf(const JoinGraph& graph, int table)
{
    const GraphTable& named = graph.tables[table];
    const bool once = std::ranges::count(graph.tables, named.identity, &GraphTable::identity) == 1;
    return once ? named.identity.substr(named.identity.find('.') + 1) : named.alias;
}

/// For each join of the query, why the rewrite makes it LEFT_OR_INNER; nothing if it stays as it is.
using Rewrite = std::vector<std::optional<Reason>>;

Rewrite rewriteOf(const BoundQuery& query, const Context& context)
{
    const JoinGraph& graph = context.graph;
    Rewrite freed(graph.joins.size());
    std::vector<int> joinAbove(graph.tables.size(), -1);
    for (int i = 0; i < std::ssize(graph.joins); ++i) {
        const int child = graph.joins[i].child;
        joinAbove[child] = i;
        if (const auto filter = context.nonNull.find(child); filter != context.nonNull.end()) {
            freed[i] = Reason{fmt::format("{} makes {} non-null, so the join to it becomes LEFT_OR_INNER (scene two).",
                                          describe(query, filter->second, 60), nameOf(graph, child)),
                              query[filter->second].range};
        }
    }
    for (const GraphJoin& join : graph.joins) {
        const bool filtered = context.nonNull.contains(join.child);
        for (int above = joinAbove[join.parent]; (filtered || join.kind == JoinKind::Inner) && above >= 0;
             above = joinAbove[graph.joins[above].parent]) {
            if (freed[above])
                continue;
            freed[above] = Reason{
                fmt::format(
                    "The {} join to {} lies below the join to {}, which therefore becomes LEFT_OR_INNER (scene {}).",
                    filtered ? "filtered" : "INNER", nameOf(graph, join.child), nameOf(graph, graph.joins[above].child),
                    filtered ? "three" : "one"),
                query[join.join].keywords};
        }
    }
    return freed;
}

std::string keysOf(const JoinGraph& graph, const GraphJoin& join)
{
    std::vector<std::string> terms;
    for (std::size_t i = 0; i < join.parentColumns.size(); ++i)
        terms.push_back(fmt::format("{}.{} = {}.{}", graph.tables[join.parent].alias, join.parentColumns[i],
                                    graph.tables[join.child].alias, join.childColumns[i]));
    if (!join.nonEqui.empty())
        terms.push_back(join.nonEqui);
    return joined(terms, " AND ");
}

class Matcher {
public:
    Matcher(const BoundQuery& query, const Context& context, const Rewrite& rewrite, const Model& model,
            const Settings& settings)
        : m_query(query), m_graph(context.graph), m_rewrite(rewrite), m_model(model.graph),
          m_settings(settings), m_strict{m_graph, m_model, std::vector<bool>(rewrite.size()), settings},
          m_rewritten(m_strict)
    {
        for (std::size_t i = 0; i < rewrite.size(); ++i)
            m_rewritten.leftOrInner[i] = rewrite[i].has_value();
    }

    Match run() &&
    {
        m_match.joins.resize(m_model.joins.size());
        if (readsSnapshot())
            return std::move(m_match);
        const std::optional<Mapping> strict = findMapping(m_strict);
        const std::optional<Mapping> found = strict ? strict : findMapping(m_rewritten);
        m_match.strict = strict.has_value();
        m_match.optimized = found.has_value();
        m_match.matches = m_settings.optimization ? m_match.optimized : m_match.strict;
        for (std::size_t i = 0; found && i < found->size(); ++i)
            m_match.aliases.emplace_back(m_graph.tables[i].alias, m_model.tables[(*found)[i]].alias);
        explain(found ? *found : nearestMapping(m_rewritten));
        if (!m_match.matches && m_match.optimized)
            m_match.reasons.push_back({"With join match optimization on, it would match."});
        return std::move(m_match);
    }

private:
    bool readsSnapshot()
    {
        const auto lookup =
            std::find_if(m_model.tables.begin() + 1, m_model.tables.end(), [this](const GraphTable& table) {
                return table.lookup && table.identity == m_graph.tables[0].identity;
            });
        if (!m_graph.joins.empty() || lookup == m_model.tables.end())
            return false;
        m_match.strict = m_match.optimized = m_match.matches = true;
        m_match.aliases = {{m_graph.tables[0].alias, lookup->alias}};
        m_match.reasons.push_back(
            {fmt::format("{} is a lookup table of the model, so Kylin reads its snapshot.", lookup->alias)});
        return true;
    }

    void explain(const Mapping& mapping)
    {
        if (!contains(mapping, 0)) {
            m_match.reasons.push_back(
                {fmt::format("The query does not use the model's fact table, {}.", m_model.tables[0].identity)});
            return;
        }
        for (int i = 0; i < std::ssize(m_graph.joins); ++i) {
            const GraphJoin& join = m_graph.joins[i];
            const int parent = mapping[join.parent];
            const int child = mapping[join.child];
            const auto offered = std::ranges::find_if(m_model.joins, [&](const GraphJoin& other) {
                return std::minmax(other.parent, other.child) == std::minmax(parent, child);
            });
            if (offered != m_model.joins.end()) {
                compare(i, static_cast<int>(offered - m_model.joins.begin()), offered->parent == parent);
            } else if (parent >= 0 || child >= 0) {
                m_match.reasons.push_back(
                    {fmt::format("The model has no join from {} to {}.", m_model.tables[std::max(parent, child)].alias,
                                 m_graph.tables[parent < 0 ? join.parent : join.child].identity),
                     m_query[join.join].keywords});
            }
        }
        for (int i = 0; i < std::ssize(m_model.joins); ++i) {
            const GraphJoin& join = m_model.joins[i];
            JoinOutcome& outcome = m_match.joins[i];
            if (outcome.queryJoin)
                continue;
            outcome.why = "The query does not need it.";
            if (!contains(mapping, join.parent) || !m_strict.isRequired(i))
                continue;
            outcome.status = JoinStatus::Failed;
            outcome.why = fmt::format("The query lacks the model's join {}, which {}.", describeJoin(m_model, join),
                                      join.kind == JoinKind::Inner ? "is INNER and may have dropped rows"
                                                                   : "is or leads to a non-equi join");
            m_match.reasons.push_back({outcome.why});
        }
    }

    void compare(int queryJoin, int modelJoin, bool forward)
    {
        const GraphJoin& asked = m_graph.joins[queryJoin];
        const GraphJoin& offered = m_model.joins[modelJoin];
        const std::optional<Reason>& freed = m_rewrite[queryJoin];
        JoinOutcome& outcome = m_match.joins[modelJoin];
        outcome = {JoinStatus::Failed, asked.join, {}};
        if (!m_strict.sameKeys(queryJoin, modelJoin, forward)) {
            outcome.why = fmt::format("The keys differ: the model joins on {}, the query on {}.",
                                      keysOf(m_model, offered), keysOf(m_graph, asked));
        } else if (m_strict.sameType(queryJoin, modelJoin, forward)) {
            outcome.status = JoinStatus::Matched;
            outcome.why = "Same tables, keys and type.";
            return;
        } else if (freed && m_settings.optimization) {
            outcome = {JoinStatus::MatchedAfterRewrite, asked.join, freed->message};
            m_match.reasons.push_back(*freed);
            return;
        } else {
            outcome.why = fmt::format("The model has {}, the query {}.", describeJoin(m_model, offered),
                                      describeJoin(m_graph, asked));
            if (m_settings.optimization)
                outcome.why +=
                    fmt::format(" No filter that Kylin counts makes {} non-null, and no INNER join lies below it.",
                                nameOf(m_graph, asked.child));
        }
        m_match.reasons.push_back({outcome.why, m_query[asked.join].keywords});
    }

    const BoundQuery& m_query;
    const JoinGraph& m_graph;
    const Rewrite& m_rewrite;
    const JoinGraph& m_model;
    const Settings& m_settings;
    Attempt m_strict;
    Attempt m_rewritten;
    Match m_match;
};

}  // namespace

std::vector<Match> matchModels(const BoundQuery& query, const Catalog& catalog, const std::vector<Model>& models,
                               const Settings& settings)
{
    if (models.empty())
        return {};
    const Contexts cut = contextsOf(query, catalog, settings.nonEquiModels);
    std::vector<Rewrite> rewrites;
    for (const Context& context : cut.contexts)
        rewrites.push_back(rewriteOf(query, context));
    std::vector<Match> matches;
    for (std::size_t model = 0; model < models.size(); ++model) {
        for (std::size_t context = 0; context < cut.contexts.size(); ++context) {
            Match& match = matches.emplace_back(
                Matcher(query, cut.contexts[context], rewrites[context], models[model], settings).run());
            match.model = model;
            match.context = context;
            for (const GraphTable& table : cut.contexts[context].graph.tables)
                match.tables.push_back(table.alias);
            if (!cut.cuts.empty()) {
                const Cut& first = cut.cuts.front();
                match.reasons.push_back(
                    {fmt::format("Kylin cuts the query at the join to {}, because {}. Each part is matched on its own.",
                                 describe(query, query[first.join].right), first.why),
                     query[first.join].keywords});
            }
            if (models[model].hasComputedKeys && (!match.matches || !cut.cuts.empty()))
                match.reasons.push_back(
                    {"Unconfirmed: this model joins on a computed column, which JoinLens matches only by its name."});
        }
    }
    return matches;
}

std::string_view statusName(JoinStatus status)
{
    switch (status) {
    case JoinStatus::Matched: return "matches";
    case JoinStatus::MatchedAfterRewrite: return "matches after rewrite";
    case JoinStatus::Failed: return "fails";
    case JoinStatus::Unused: break;
    }
    return "unused";
}

std::string describeJoin(const JoinGraph& graph, const GraphJoin& join)
{
    return fmt::format("{} {} {}", nameOf(graph, join.parent), joinKeyword(join.kind), nameOf(graph, join.child));
}

}  // namespace joinlens::kylin
