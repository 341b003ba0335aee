#include "model/query/describe.h"
#include "model/query/query_binder.h"
#include "model/query/type_rules.h"
#include "model/query/walk.h"
#include "model/sql/text.h"

#include <fmt/core.h>

namespace joinlens {

namespace {

std::string didYouMean(const std::optional<std::string>& name)
{
    return name ? fmt::format(" Did you mean {}?", *name) : std::string();
}

}  // namespace

ExprId QueryBinder::column(const syntax::Path& path, SourceRange range, Scope& scope)
{
    return path.size() == 1 ? bareColumn(path[0], range, scope) : qualifiedColumn(path, range, scope);
}

std::optional<RelationId> QueryBinder::findRelation(std::span<const syntax::Name> qualifier, Scope& scope)
{
    const syntax::Name& name = qualifier.back();
    const std::string_view database = qualifier.size() > 1 ? qualifier[qualifier.size() - 2].text : std::string_view();
    for (const Scope* level = &scope; level; level = level->outer) {
        if (!level->names)
            continue;
        if (const auto known = level->names->found.find(name.text);
            database.empty() && known != level->names->found.end())
            return known->second;
        std::optional<RelationId> found;
        for (const RelationId id : level->names->relations) {
            const Relation& relation = m_query[id];
            const bool ksqldbSource = m_query.dialect == Dialect::Ksqldb && !found && relation.name == name.text;
            if ((!sameName(relation.alias, name.text) && !ksqldbSource)
                || (!database.empty() && !relation.database.empty() && !sameName(relation.database, database)))
                continue;
            if (found && m_query.dialect != Dialect::Ksqldb) {
                error("ambiguous-column", fmt::format("Two tables are called {}; give each an alias.", name.text),
                      name.range);
                return std::nullopt;
            }
            found = id;
        }
        if (found && database.empty())
            level->names->found.emplace(name.text, *found);
        if (found)
            return found;
    }

    std::vector<std::string> aliases;
    std::string advice;
    for (const Relation& relation : m_query.relations) {
        if (!contains(m_open, relation.owner) || m_errorCount > 100)
            continue;
        aliases.push_back(relation.alias);
        if (sameName(relation.alias, name.text))
            advice = " It cannot be seen from here: an ON sees only its own join's tables, and a subquery in FROM "
                     "needs LATERAL.";
        else if (sameName(relation.name, name.text))
            advice = fmt::format(" It has the alias {} here.", relation.alias);
    }
    const auto nearest = advice.empty() ? nearestName(name.text, aliases) : std::nullopt;
    error("unknown-qualifier", fmt::format("No table here is called {}.{}{}", name.text, advice, didYouMean(nearest)),
          name.range, replacement(nearest, name.range));
    return std::nullopt;
}

ExprId QueryBinder::qualifiedColumn(const syntax::Path& path, SourceRange range, Scope& scope)
{
    const syntax::Name& name = path.back();
    const std::span qualifier(path.begin(), path.end() - 1);
    for (Scope* level = &scope; level; level = level->outer) {
        if (level->names && !level->names->joinAliases.empty()) {
            const auto bracket = level->names->joinAliases.find(nameKey(qualifier.back().text, m_query.dialect));
            if (bracket != level->names->joinAliases.end()) {
                Scope inside{nullptr, bracket->second.get()};
                return bareColumn(name, range, inside);
            }
        }
    }
    const std::optional<RelationId> relation = findRelation(qualifier, scope);
    if (!relation)
        return m_query.add({Opaque{"This names a table that is not in the query."}, {}, range});
    const std::vector<RelationColumn>& columns = m_query[*relation].columns;
    std::optional<int> found;
    for (int i = 0; i < std::ssize(columns); ++i) {
        if (!sameName(columns[i].name, name.text))
            continue;
        if (found && columns[*found].name == columns[i].name) {
            return error(
                "ambiguous-column",
                fmt::format("{} has two columns called {}; give one an alias.", m_query[*relation].alias, name.text),
                range);
        }
        if (!found || columns[i].name == name.text)
            found = i;
    }
    if (found)
        return reference(ColumnRef{*relation, *found}, range, false);
    if (!mayHaveMoreColumns(*relation))
        return unknownColumn(name, {*relation});
    if (const std::optional<ColumnRef> inferred = inferColumn(*relation, name.text))
        return reference(*inferred, range, false);
    return m_query.add(
        {Opaque{fmt::format("It is not known which table has the column {}. Declare the tables.", name.text)},
         {},
         range});
}

ExprId QueryBinder::bareColumn(const syntax::Name& name, SourceRange range, Scope& scope)
{
    if (const std::optional<ExprId> special = ksqldbName(name, range, scope))
        return *special;
    std::vector<RelationId> searched;
    for (const Scope* level = &scope; level; level = level->outer) {
        if (!level->names)
            continue;
        const std::vector<std::size_t> found = findEntries(*level->names, name.text);
        if (found.size() == 1)
            return reference(level->names->entries[found[0]], range, false);
        if (const auto output = level == &scope && scope.aliases ? findOutput(*scope.aliases, name.text) : std::nullopt)
            return *output;
        if (found.size() > 1) {
            std::vector<std::string> choices;
            std::vector<Fix> fixes;
            for (const std::size_t index : found) {
                const Entry& entry = level->names->entries[index];
                choices.push_back(entry.merged ? describe(m_query, *entry.merged) : describe(m_query, entry.column));
                fixes.push_back({"Write " + choices.back(), {{name.range, choices.back()}}});
            }
            return error("ambiguous-column",
                         fmt::format("{} is ambiguous: it could be {}.", name.text, listed(choices, "or")), range,
                         std::move(fixes));
        }
        std::vector<RelationId> open;
        std::ranges::copy_if(level->names->relations, std::back_inserter(open),
                             [this](RelationId id) { return mayHaveMoreColumns(id); });
        if (const auto inferred = open.size() == 1 ? inferColumn(open[0], name.text) : std::nullopt)
            return reference(*inferred, range, false);
        if (!open.empty()) {
            return m_query.add({Opaque{fmt::format("It is not known which table has the column {0}. Write it as "
                                                   "{1}.{0} or the like, or declare the tables.",
                                                   name.text, m_query[open[0]].alias)},
                                {},
                                range});
        }
        append(searched, level->names->relations);
    }
    return unknownColumn(name, searched);
}

std::vector<std::size_t> QueryBinder::findEntries(Names& names, const std::string& name) const
{
    for (; names.indexed < names.entries.size(); ++names.indexed)
        names.index[nameKey(names.entries[names.indexed].name, m_query.dialect)].push_back(names.indexed);
    const auto sameKey = names.index.find(nameKey(name, m_query.dialect));
    if (sameKey == names.index.end())
        return {};
    std::vector<std::size_t> found = sameKey->second;
    std::erase_if(found, [&names](std::size_t index) { return names.entries[index].hidden; });
    return found;
}

std::optional<ExprId> QueryBinder::findOutput(const Block& block, const std::string& name) const
{
    std::optional<ExprId> found;
    for (const OutputColumn& column : block.columns) {
        if (!sameName(column.name, name))
            continue;
        if (found && !m_query.sameShape(*found, column.expr))
            return std::nullopt;
        found = column.expr;
    }
    return found;
}

bool QueryBinder::mayHaveMoreColumns(RelationId id) const
{
    const Relation& relation = m_query[id];
    if (relation.isTable())
        return m_context.script.catalog[relation.table].origin == TableOrigin::Inferred;
    return relation.kind == RelationKind::Unknown || m_query[relation.block].mayHaveMoreColumns;
}

// A column that reaches a table through `SELECT *` is only added to it here; the second pass finds it.
std::optional<ColumnRef> QueryBinder::inferColumn(RelationId id, const std::string& name)
{
    Relation& relation = m_query.relations[id];
    if (relation.kind == RelationKind::Unknown) {
        relation.columns.push_back({name});
        return ColumnRef{id, static_cast<int>(relation.columns.size()) - 1};
    }
    if (relation.isTable()) {
        Table& table = m_context.script.catalog[relation.table];
        const int column = table.findColumn(name, m_query.dialect).value_or(table.columns.size());
        if (column == std::ssize(table.columns))
            table.columns.push_back({name});
        for (std::size_t i = relation.columns.size(); i < table.columns.size(); ++i)
            relation.columns.push_back({table.columns[i].name, table.columns[i].type});
        return ColumnRef{id, column};
    }
    std::vector<BlockId> pending{relation.block};
    while (relation.readsBlock() && !pending.empty()) {
        const Block& block = m_query[pending.back()];
        pending.pop_back();
        append(pending, block.branches);
        std::vector<RelationId> open;
        for (const StarItem& star : block.from ? block.stars : std::vector<StarItem>())
            append(open, star.relation ? std::vector{*star.relation} : relationsUnder(m_query, *block.from));
        std::erase_if(open, [this](RelationId inner) { return !mayHaveMoreColumns(inner); });
        if (open.size() == 1 && m_inferredThrough.emplace(open[0], name).second)
            inferColumn(open[0], name);
    }
    return std::nullopt;
}

ExprId QueryBinder::reference(ColumnRef column, SourceRange range, bool implied)
{
    noteOuterColumn(column);
    return addColumn(m_query, column, range, implied);
}

ExprId QueryBinder::reference(const Entry& entry, SourceRange range, bool implied)
{
    if (!entry.merged)
        return reference(entry.column, range, implied);
    for (const ColumnRef column : columnsIn(m_query, *entry.merged))
        noteOuterColumn(column);
    Expr copy = m_query[*entry.merged];
    copy.range = range;
    copy.implied = implied;
    return m_query.add(std::move(copy));
}

void QueryBinder::noteOuterColumn(ColumnRef column)
{
    if (!m_open.empty() && m_query[column.relation].owner != m_open.back())
        appendOnce(m_query.blocks[m_open.back()].outerColumns, column);
}

ExprId QueryBinder::unknownColumn(const syntax::Name& name, const std::vector<RelationId>& searched)
{
    std::vector<std::string> candidates;
    for (const RelationId id : m_errorCount > 100 ? std::vector<RelationId>() : searched) {
        for (const RelationColumn& column : m_query[id].columns)
            candidates.push_back(column.name);
    }
    const auto nearest = nearestName(name.text, candidates);
    std::string message = fmt::format("There is no column {} here.", name.text);
    if (searched.size() == 1)
        message = fmt::format("There is no column {} in {}.", name.text, describe(m_query, Source(searched[0])));
    const bool meantText = !nearest && textIn(*m_query.script, name.range).starts_with('"');
    return error("unknown-column", message + didYouMean(nearest) + (meantText ? " Text goes in single quotes." : ""),
                 name.range, replacement(nearest, name.range));
}

}  // namespace joinlens
