// Columns that no declaration lists. They are inferred, for the table that can have them.

#include "model/query/query_binder.h"
#include "model/query/walk.h"

#include <fmt/core.h>

namespace joinlens {

// A name that no declared table of this level has. `known` is the column of that name that one has been given so far.
std::optional<ExprId> QueryBinder::undeclaredColumn(const syntax::Name& name, SourceRange range, const Entry* known,
                                                    const Scope& level)
{
    std::vector<RelationId> open = level.names->relations;
    std::erase_if(open, [this](RelationId id) { return !mayHaveMoreColumns(id); });
    if (open.empty())
        return std::nullopt;
    const auto opaque = [&](const std::string& obstacle) { return m_query.add({Opaque{obstacle}, {}, range}); };
    if (const std::optional<ExprId> value = known ? std::nullopt : sessionValue(name, range))
        return value;
    if (isVariable(name))
        return parameter(name.text, range);
    if (!known && isOnlyAnAlias(name))
        return opaque(fmt::format("{} may be the name from the SELECT list, which cannot be used here, or a column. "
                                  "Write the expression, or declare the tables.",
                                  name.text));
    Table* table = m_query[open[0]].isTable() ? &m_context.script.catalog[m_query[open[0]].table] : nullptr;
    const bool isNew = table && !table->findColumn(name.text, m_query.dialect);
    const auto inferred = !known && open.size() == 1 ? inferColumn(open[0], name.text) : std::nullopt;
    if (inferred && isNew)
        table->columns[inferred->column].mayBeOuter = mayBeFurtherOut(name.text, level);
    if (!known && !inferred)
        return unownedColumn(name, range, open);

    m_query.undeclaredNames.insert(name.exact());
    const ExprId column = reference(known ? known->column : *inferred, range, false);
    const auto isItsName = [&](RelationId id) { return sameName(m_query[id].alias, name.text); };
    m_query.expressions[column].guessedOwner = m_query[column].pickedOwner || mayBeFurtherOut(name.text, level)
                                               || std::ranges::any_of(level.names->relations, isItsName);
    return column;
}

// In `SELECT SUM(fee) AS fee`, the name is surely a column too.
bool QueryBinder::isOnlyAnAlias(const syntax::Name& name) const
{
    const auto isAlias = [&](const syntax::SelectItem& item) {
        return item.alias && sameName(item.alias->text, name.text);
    };
    if (!m_select || std::ranges::none_of(m_select->items, isAlias))
        return false;
    std::vector<syntax::ExprId> pending{std::ranges::find_if(m_select->items, isAlias)->expr};
    while (!pending.empty()) {
        const syntax::Expr& expr = m_syntax->expressions[pending.back()];
        pending.pop_back();
        append(pending, expr.operands);
        if (const auto* column = std::get_if<syntax::Column>(&expr.node);
            column && sameName(column->path.back().text, name.text))
            return false;
    }
    return true;
}

bool QueryBinder::mayBeFurtherOut(const std::string& name, const Scope& level) const
{
    for (const Scope* outer = level.outer; outer; outer = outer->outer) {
        const auto isOpen = [this](RelationId id) { return mayHaveMoreColumns(id); };
        if (outer->names
            && (!findEntries(*outer->names, name).empty() || std::ranges::any_of(outer->names->relations, isOpen)))
            return true;
    }
    return false;
}

bool QueryBinder::mayHaveMoreColumns(RelationId id) const
{
    const Relation& relation = m_query[id];
    if (relation.isTable())
        return m_context.script.catalog[relation.table].gainsColumns();
    return relation.kind == RelationKind::Unknown || m_query[relation.block].mayHaveMoreColumns
           || holdsUnknownElements(relation);
}

// A column that reaches a table through `SELECT *` is only added to it here; the second pass finds it.
std::optional<ColumnRef> QueryBinder::inferColumn(RelationId id, const std::string& name)
{
    Relation& relation = m_query.relations[id];
    if (relation.holdsElements)
        return std::nullopt;
    if (relation.kind == RelationKind::Unknown || relation.kind == RelationKind::Function) {
        relation.columns.push_back({name});
        return ColumnRef{id, static_cast<int>(relation.columns.size()) - 1};
    }
    if (relation.isTable()) {
        Table& table = m_context.script.catalog[relation.table];
        const int column = table.inferColumn(name, m_query.dialect);
        for (std::size_t i = relation.columns.size(); i < table.columns.size(); ++i)
            relation.columns.push_back({table.columns[i].name, table.columns[i].type});
        return ColumnRef{id, column};
    }
    std::vector<BlockId> pending{relation.block};
    while (relation.readsBlock() && !pending.empty()) {
        const Block& block = m_query[pending.back()];
        pending.pop_back();
        append(pending, block.branches);
        const std::vector<RelationId> open = openUnder(block);
        if (open.size() == 1 && !block.hasUnknownColumns && m_inferredThrough.emplace(open[0], name).second)
            inferColumn(open[0], name);
    }
    return std::nullopt;
}

// The relations whose unknown columns the block's stars stand for.
std::vector<RelationId> QueryBinder::openUnder(const Block& block) const
{
    std::vector<RelationId> open;
    if (block.from) {
        for (const StarItem& star : block.stars)
            append(open, star.relation ? std::vector{*star.relation} : relationsUnder(m_query, *block.from));
    }
    std::erase_if(open, [this](RelationId inner) { return !mayHaveMoreColumns(inner); });
    return open;
}

// Once the whole script is read, one of the tables gets it, and the next pass finds it there.
ExprId QueryBinder::unownedColumn(const syntax::Name& name, SourceRange range, std::vector<RelationId> open)
{
    const std::string obstacle = fmt::format(
        "It is not known which table has the column {0}. Write it as {1}.{0} or the like, or declare the tables.",
        name.text, m_query[open[0]].alias);
    UnownedColumn column{m_query.add({Opaque{obstacle}, {}, range}), name.text, {}};
    for (std::size_t next = 0; next < open.size(); ++next) {
        const Relation& relation = m_query[open[next]];
        if (relation.isTable())
            column.tables.push_back(open[next]);
        if (!relation.readsBlock() || m_query[relation.block].hasUnknownColumns)
            continue;
        for (const RelationId inner : openUnder(m_query[relation.block]))
            appendOnce(open, inner);
    }
    return m_query.unownedColumns.emplace_back(std::move(column)).expr;
}

}  // namespace joinlens
