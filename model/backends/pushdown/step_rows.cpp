#include "model/backends/pushdown/step_rows.h"

#include "model/backends/pushdown/server_tables.h"
#include "model/connections/single_select.h"
#include "model/query/describe.h"
#include "model/query/walk.h"

#include <fmt/core.h>

#include <algorithm>

namespace joinlens::pushdown {

namespace {

std::string weightOf(RelationId relation)
{
    return fmt::format("copies_{}", indexOf(relation));
}

std::string joinKeywordsOf(const Join& join)
{
    switch (join.matching) {
    case Matching::Semi: return "SEMI JOIN";
    case Matching::Anti: return "ANTI JOIN";
    case Matching::Closest: return "ASOF " + joinKeyword(join.kind) + " JOIN";
    case Matching::Positional: return "POSITIONAL JOIN";
    case Matching::Pairs: break;
    }
    if (isOuter(join.kind))
        return joinKeyword(join.kind) + " JOIN";
    return join.terms.empty() ? "CROSS JOIN" : "JOIN";
}

/// What a relation's SELECT reads from, and how its columns are called there.
struct Storage {
    Rows rows;
    std::function<std::string(int column)> columnSql;
};

class StepWriter {
public:
    StepWriter(const Inquiry& inquiry, Wanted wanted, Step step)
        : m_inquiry(inquiry), m_query(inquiry.query), m_wanted(std::move(wanted)), m_block(blockOf(m_query, step))
    {
        for (const Join& join : m_query.joins) {
            if (join.owner != m_block)
                continue;
            for (const ExprId term : join.terms)
                m_wanted.read(m_query, term);
        }
        if (const std::optional<Filter>& where = m_query[m_block].where)
            m_wanted.read(m_query, where->written);
        for (const Relation& relation : m_query.relations) {
            if (relation.owner == m_block && relation.readsBlock())
                m_wanted.columns.insert(m_query[relation.block].outerColumns.begin(),
                                        m_query[relation.block].outerColumns.end());
        }
        m_weighted = m_wanted.mayBeWeighted && explodes(inquiry.evidence, step);
    }

    Rows at(Step step) const
    {
        const Block& block = m_query[m_block];
        const auto* stage = std::get_if<StageId>(&step);
        if (const Obstacle* obstacle =
                block.obstacleUpTo(stage ? Obstacle::Place::BeforeWhere : Obstacle::Place::InTable))
            throw cannotRun(obstacle->construct + " cannot be taken apart.", obstacle->range);
        if (stage)
            return at(stepBefore(m_query, *stage))
                .where(m_inquiry.text.condition(stageAt(m_query, step).value().terms));
        return of(std::holds_alternative<JoinId>(step) ? Source(std::get<JoinId>(step))
                                                       : Source(std::get<RelationId>(step)));
    }

private:
    Rows of(Source source) const
    {
        if (m_wanted.replaced && m_wanted.replaced->first == source)
            return m_wanted.replaced->second;
        const Rows rows = std::visit([this](auto id) { return rowsOf(id); }, source);
        return m_wanted.numbered.contains(source) ? rows.with({{numberOf(source), rowNumber()}}) : rows;
    }

    Rows rowsOf(JoinId id) const
    {
        const Join& join = m_query[id];
        const Rows left = of(join.left);
        const Rows right = of(join.right);
        const bool hasCondition = !join.terms.empty() || (isOuter(join.kind) && join.matching != Matching::Positional);
        Rows rows = left.join(joinKeywordsOf(join), right, hasCondition ? m_inquiry.text.condition(join.terms) : "");
        if (onlyFilters(join.matching))
            rows.columns = left.columns;
        else if (!right.weight.empty())
            rows.weight = left.weighted(right.weight);
        return rows;
    }

    Rows rowsOf(RelationId id) const
    {
        const Relation& relation = m_query[id];
        std::vector<Carried> carried = m_wanted.carried;
        std::erase_if(carried, [id](const Carried& one) { return one.origins.front().relation != id; });
        std::vector<int> read;
        for (const ColumnRef column : m_wanted.columns) {
            if (column.relation == id)
                read.push_back(column.column);
        }
        const bool opens = std::ranges::any_of(carried, [](const Carried& one) { return one.origins.size() > 1; });
        const Storage storage = opens ? opened(id, read, carried) : stored(id);

        Items items{{markOf(id), "1"}};
        for (const int column : read)
            items.push_back(
                {m_inquiry.text.nameOf({id, column}), storage.columnSql(column), relation.columns[column].type});
        for (const Carried& one : carried)
            append(items, carriedItems(one, storage));
        Rows rows = storage.rows.only(items);
        if (relation.readsBlock() && m_query[relation.block].repeats()) {
            rows.from.insert(0, "LATERAL ");
        } else if (m_weighted && mayBeGrouped(id)) {
            rows = rows.grouped(rows.columns, {{weightOf(id), "1"}}, m_inquiry.spelling);
            rows.weight = fmt::format("COALESCE({}, 1)", weightOf(id));
        }
        return rows;
    }

    // These joins choose among equal rows.
    bool mayBeGrouped(RelationId id) const
    {
        for (std::optional<JoinId> join = m_query[id].parent; join; join = m_query[*join].parent) {
            if (m_query[*join].matching == Matching::Closest || m_query[*join].matching == Matching::Positional)
                return false;
        }
        return true;
    }

    static Carried beneath(Carried carried)
    {
        carried.origins.erase(carried.origins.begin());
        return carried;
    }

    Items carriedItems(const Carried& carried, const Storage& storage) const
    {
        const std::optional<Carried> inner =
            carried.origins.size() > 1 ? std::optional(beneath(carried)) : std::nullopt;
        Items items{{carried.mark(), inner ? inner->mark() : "1"}};
        if (carried.numbersRows)
            items.push_back({carried.number(), inner ? inner->number() : rowNumber()});
        for (const int column : carried.columns) {
            items.push_back({carried.valueOf(column), inner ? inner->valueOf(column) : storage.columnSql(column),
                             m_query[carried.origins.back().relation].columns[column].type});
        }
        return items;
    }

    Storage opened(RelationId id, std::vector<int> read, const std::vector<Carried>& carried) const
    {
        const Block& block = m_query[m_query[id].block];
        Wanted inner;
        for (const Carried& one : carried) {
            if (one.origins.size() > 1)
                inner.carried.push_back(beneath(one));
            else
                append(read, one.columns);
        }
        for (const int column : read)
            inner.read(m_query, block.columns.at(column).expr);
        return {rowsAt(m_inquiry, afterWhere(m_query, m_query[id].block), inner),
                [this, &block](int column) { return m_inquiry.sql(block.columns.at(column).expr); }};
    }

    Storage stored(RelationId id) const
    {
        const Relation& relation = m_query[id];
        const Catalog& catalog = m_inquiry.evidence.script->catalog;
        const Table* table = relation.isTable() ? serverTableOf(catalog, relation.table) : nullptr;
        const auto exactName = [this, table, &relation, &catalog](int column) {
            const std::string& declared = catalog[relation.table].columns.at(column).name;
            const std::optional<int> place = table->findColumn(declared);
            return quotedName(place ? table->columns[*place].name : declared, m_query.dialect);
        };
        if (const std::optional<std::string> name = table ? m_inquiry.text.plainTable(id) : std::nullopt)
            return {{*name}, exactName};
        if (relation.kind == RelationKind::Unknown
            || (relation.readsBlock() && relation.kind != RelationKind::Function
                && !hasKnownColumns(m_query, relation.block)))
            throw cannotRun(fmt::format("The columns of {} are not all known.", describe(m_query, Source(id))),
                            relation.range);

        const std::string select = m_inquiry.text.relation(id);
        const auto isRenamed = [&](const RelationColumn& column) {
            return !catalog[relation.table].findColumn(column.name);
        };
        if (table && std::ranges::none_of(relation.columns, isRenamed))
            return {rowsOfSelect(select, {}), exactName};
        const auto byPlace = [](int column) { return fmt::format("c{}", column); };
        std::vector<std::string> names;
        for (int column = 0; column < std::ssize(relation.columns); ++column)
            names.push_back(byPlace(column));
        return {names.empty() ? rowsOfSelect(select, {}) : Rows{m_inquiry.spelling.renamed(select, names)}, byPlace};
    }

    const Inquiry& m_inquiry;
    const BoundQuery& m_query;
    Wanted m_wanted;
    BlockId m_block;
    bool m_weighted = false;
};

std::vector<RelationId> visibleUnder(const BoundQuery& query, Source source)
{
    if (const auto* relation = std::get_if<RelationId>(&source))
        return {*relation};
    const Join& join = query[std::get<JoinId>(source)];
    std::vector<RelationId> relations = visibleUnder(query, join.left);
    if (!onlyFilters(join.matching))
        append(relations, visibleUnder(query, join.right));
    return relations;
}

std::string columnAt(const Inquiry& inquiry, std::span<const OriginLevel> levels, ColumnRef column)
{
    if (levels.size() == 1)
        return inquiry.text.nameOf(column);
    const Block& block = inquiry.query[inquiry.query[levels.front().relation].block];
    return inquiry.text.expression(block.columns.at(column.column).expr,
                                   [&](ColumnRef inner) { return columnAt(inquiry, levels.subspan(1), inner); });
}

}  // namespace

std::string Carried::nameOf(std::string name) const
{
    for (const OriginLevel& level : origins)
        name += fmt::format("_of{}", indexOf(level.relation));
    // A long route would make a name that an engine cuts short.
    constexpr std::size_t longest = 50;
    return name.size() > longest ? aliasFor(name) : name;
}

void Wanted::read(const BoundQuery& query, ExprId id)
{
    for (const ColumnRef column : columnsIn(query, id))
        columns.insert(column);
}

Wanted allColumnsAt(const BoundQuery& query, Step step)
{
    Wanted wanted;
    for (const RelationId relation : relationsAt(query, step)) {
        for (int column = 0; column < std::ssize(query[relation].columns); ++column) {
            if (!query[relation].columns[column].pseudo)
                wanted.columns.insert({relation, column});
        }
    }
    return wanted;
}

Rows rowsAt(const Inquiry& inquiry, Step step, const Wanted& wanted)
{
    return StepWriter(inquiry, wanted, step).at(step);
}

bool isBeforeGrouping(const BoundQuery& query, Step step)
{
    if (std::holds_alternative<BlockId>(step) || !query[blockOf(query, step)].from)
        return false;
    const std::optional<Stage> stage = stageAt(query, step);
    return !stage || stage->isInWhere();
}

std::vector<RelationId> relationsAt(const BoundQuery& query, Step step)
{
    if (const auto* relation = std::get_if<RelationId>(&step))
        return {*relation};
    const auto* join = std::get_if<JoinId>(&step);
    return visibleUnder(query, join ? Source(*join) : query[blockOf(query, step)].from.value());
}

std::string markOf(RelationId relation)
{
    return fmt::format("has_{}", indexOf(relation));
}

std::string presenceOf(const BoundQuery& query, Source source)
{
    std::vector<std::string> tests;
    for (const RelationId relation : visibleUnder(query, source))
        tests.push_back(markOf(relation) + " IS NOT NULL");
    return "(" + joined(tests, " OR ") + ")";
}

std::string numberOf(Source source)
{
    const std::size_t index = std::visit([](auto id) { return indexOf(id); }, source);
    return fmt::format("row_{}{}", std::holds_alternative<JoinId>(source) ? "j" : "r", index);
}

Naming namingAt(const Inquiry& inquiry, const Origins& origins, std::size_t level)
{
    return [&inquiry, levels = Origins(origins.begin(), origins.begin() + static_cast<std::ptrdiff_t>(level) + 1)](
               ColumnRef column) { return columnAt(inquiry, levels, column); };
}

}  // namespace joinlens::pushdown
