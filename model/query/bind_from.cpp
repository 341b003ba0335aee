#include "model/base/limits.h"
#include "model/base/text.h"
#include "model/query/query_binder.h"
#include "model/query/type_rules.h"
#include "model/query/walk.h"

#include <fmt/core.h>

#include <utility>

namespace joinlens {

void QueryBinder::Names::add(Names other)
{
    append(relations, other.relations);
    found.clear();
    joinAliases.merge(other.joinAliases);
    std::move(other.entries.begin(), other.entries.end(), std::back_inserter(entries));
}

// `outer` holds the enclosing queries; `lateral` also what stands to the left in this FROM.
QueryBinder::BoundSource QueryBinder::source(syntax::FromId id, Scope* outer, Scope* lateral)
{
    const syntax::From& from = m_syntax->sources[id];
    if (std::holds_alternative<syntax::Join>(from.node))
        return join(from, outer, lateral);
    Relation relation;
    if (const auto* table = std::get_if<syntax::TableName>(&from.node)) {
        relation = namedRelation(table->path);
        relation.database = databaseOf(table->path);
        relation.alias = table->path.back().text;
        checkQualifier(relation, from.range);
        if (table->only && relation.isTable() && m_context.script.catalog[relation.table].includesParts) {
            error("cannot-run",
                  fmt::format(
                      "ONLY cannot be run: the rows of {} are not told apart from those of its partitions or heirs.",
                      relation.name),
                  from.range);
        }
    } else if (const auto* derived = std::get_if<syntax::Derived>(&from.node)) {
        relation = blockRelation(RelationKind::Derived, query(derived->query, derived->lateral ? lateral : outer), {});
    } else if (std::holds_alternative<syntax::TableFunction>(from.node)) {
        relation = functionRelation(from, lateral);
    }
    if (from.alias) {
        relation.alias = from.alias->name.text;
        rename(relation, from.alias->columns);
    }
    return addRelation(std::move(relation), from.range);
}

// A function in FROM sees the tables to its left, with or without LATERAL.
Relation QueryBinder::functionRelation(const syntax::From& from, Scope* lateral)
{
    const auto& written = std::get<syntax::TableFunction>(from.node);
    syntax::Expr whole = m_syntax->expressions[written.call];
    const auto* called = std::get_if<syntax::Call>(&whole.node);
    if (!called)
        return {};
    const std::string name = called->name.text;
    const Function* function = findFunction(name, m_query.dialect);
    Block& block = m_query.blocks[openBlock(BlockKind::Function, whole.range)];
    block.withOrdinality = written.withOrdinality;
    std::vector<ExprId>& calls = block.rows.emplace_back();

    // What an unknown function takes need not be expressions at all.
    const bool quiet = std::exchange(m_quiet, m_quiet || !function);
    Scope scope{lateral};
    if (function && function->name == "unnest") {
        for (const syntax::ExprId array : std::exchange(whole.operands, {})) {
            whole.operands = {array};
            calls.push_back(call(whole, scope));
        }
    } else {
        calls.push_back(call(whole, scope));
    }
    m_quiet = quiet;

    for (const ExprId id : calls) {
        forbidAggregates(id, "FROM");
        const auto* bound = m_query[id].as<Call>();
        if (!bound || !bound->overload || std::holds_alternative<std::monostate>(bound->overload->implementation)) {
            block.mayHaveMoreColumns = true;
            continue;
        }
        const std::vector<TypePattern>& results = bound->overload->results;
        for (const TypePattern& result : results) {
            const std::string& unnamed = from.alias && calls.size() == 1 ? from.alias->name.text : name;
            block.columns.push_back({result.name.empty() ? unnamed : result.name, id,
                                     results.size() == 1 ? m_query[id].type : result.type});
        }
    }
    if (written.withOrdinality && !calls.empty())
        block.columns.push_back({"ordinality", calls.front(), SqlType::bigInt()});
    Relation relation = blockRelation(RelationKind::Function, closeBlock(), {});
    relation.name = relation.alias = name;
    return relation;
}

// One table may go by several qualified names in a script, but two of them in one query must be two tables.
void QueryBinder::checkQualifier(const Relation& relation, SourceRange range)
{
    if (!relation.isTable() || isDefaultDatabase(relation.database))
        return;
    for (const Relation& other : m_query.relations) {
        if (other.isTable() && other.table == relation.table && !isDefaultDatabase(other.database)
            && !mayBeSameDatabase(other.database, relation.database)) {
            error("unknown-table",
                  fmt::format(
                      "{0}.{2} and {1}.{2} are two tables, but only one {2} is known. Declare each by its full name.",
                      other.database, relation.database, relation.name),
                  range);
            return;
        }
    }
}

void QueryBinder::checkFresh(const Table& view, BlockId block, SourceRange range)
{
    const std::optional<int> filledAt = view.view->filledAt;
    if (!filledAt)
        return;
    for (const BlockId needed : blocksNeededFor(m_query, block)) {
        if (!m_query[needed].from)
            continue;
        for (const RelationId id : relationsUnder(m_query, *m_query[needed].from)) {
            if (!m_query[id].isTable())
                continue;
            const std::optional<int> changedAt = m_context.script.catalog[m_query[id].table].changedAt;
            if (changedAt && *changedAt > *filledAt && *changedAt < m_offset) {
                error("cannot-run",
                      fmt::format("The materialized view {} is older than the rows of {}. Put REFRESH MATERIALIZED "
                                  "VIEW before this.",
                                  view.name, m_query[id].name),
                      range);
                return;
            }
        }
    }
}

QueryBinder::BoundSource QueryBinder::addRelation(Relation relation, SourceRange range)
{
    relation.owner = m_open.back();
    relation.range = range;
    const RelationId id = m_query.relations.add(std::move(relation));
    BoundSource bound{id, {}};
    bound.names.relations = {id};
    const std::vector<RelationColumn>& columns = m_query[id].columns;
    for (int i = 0; i < std::ssize(columns); ++i)
        bound.names.entries.push_back({columns[i].name, {id, i}});
    return bound;
}

void QueryBinder::rename(Relation& relation, const std::vector<syntax::Name>& names)
{
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (i < relation.columns.size()) {
            relation.columns[i].name = names[i].text;
        } else if (relation.kind == RelationKind::Unknown
                   || (relation.kind == RelationKind::Function && m_query[relation.block].mayHaveMoreColumns)) {
            relation.columns.push_back({names[i].text});
        } else if (!relation.readsBlock() || !m_query[relation.block].mayHaveMoreColumns) {
            error("column-count-mismatch",
                  fmt::format("There are {} names for {}.", names.size(), counted(relation.columns.size(), "column")),
                  names[i].range);
            return;
        }
    }
}

Relation QueryBinder::namedRelation(const syntax::Path& path)
{
    const std::string key = path.size() == 1 ? nameKey(path[0].text, m_query.dialect) : std::string();
    const auto cte = std::find_if(m_ctes.rbegin(), m_ctes.rend(),
                                  [&key](const NamedBlock& named) { return !key.empty() && named.key == key; });
    const Catalog& catalog = m_context.script.catalog;
    const std::optional<TableId> found = catalog.find(path, m_offset);

    const bool meansTable = cte != m_ctes.rend() && found && cte->alias->name.exact() != path[0].exact()
                            && m_query.dialect->names.quotedCteDiffersFromTable;
    if (cte != m_ctes.rend() && !meansTable) {
        if (!cte->block) {
            error("syntax-error",
                  cte->inProgress ? "A recursive query needs a first part, before UNION, that does not use it."
                                  : "This WITH query is defined further on. Put it before those that use it.",
                  path[0].range);
            return {};
        }
        const RelationKind kind = cte->inProgress ? RelationKind::Recursion : RelationKind::Cte;
        Relation relation = blockRelation(kind, *cte->block, cte->alias->columns);
        relation.name = cte->alias->name.text;
        return relation;
    }
    const TableId id = found ? *found : inferTable(path);
    if (catalog[id].origin == TableOrigin::Inferred)
        m_query.undeclaredNames.insert(path.back().exact());
    if (catalog[id].view)
        return viewRelation(id, path.back().range);
    if (catalog[id].origin == TableOrigin::Inferred)
        checkSpelling(path.back());
    return tableRelation(id);
}

// Any other name is taken for a table whose declaration was not pasted.
void QueryBinder::checkSpelling(const syntax::Name& name)
{
    const std::string_view declarable = m_context.engine.wordForDeclaredTable();
    if (declarable.empty())
        return;
    const Catalog& catalog = m_context.script.catalog;
    const auto createsIt = [&name](const syntax::Statement& statement) {
        const auto* creation = std::get_if<syntax::Create>(&statement.action);
        return creation && creation->name.back().text == name.text;
    };
    const bool atAnotherPlace = std::ranges::any_of(m_context.script.syntax->statements, createsIt);
    std::vector<std::string> unused = catalog.declaredNames(m_offset);
    for (const Relation& relation : m_query.relations)
        std::erase(unused, relation.name);
    const auto nearest = atAnotherPlace ? std::nullopt : nearestName(name.text, unused);
    if (!atAnotherPlace && !nearest)
        return;
    const std::string advice =
        nearest ? fmt::format("Did you mean {}?", *nearest) : "It is dropped before this, or created after it.";
    error(m_context.engine.unknownTableCode(), fmt::format("There is no {} {}. {}", declarable, name.text, advice),
          name.range, replacement(nearest, name.range));
}

Relation QueryBinder::viewRelation(TableId id, SourceRange range)
{
    // A short chain costs little, and seen whole it can show more.
    constexpr int longestAlwaysBound = 8;
    const Table& table = m_context.script.catalog[id];
    const View& definition = table.view.value();
    m_chainLength = std::max(m_chainLength, definition.chainLength);
    if (m_viewsAsTables && definition.columnsKnown && definition.chainLength >= longestAlwaysBound) {
        m_hasReadViewAsTable = true;
        return tableRelation(id);
    }
    Relation relation = blockRelation(RelationKind::View, view(id), definition.columns);
    relation.name = table.name;
    checkFresh(table, relation.block, range);
    return relation;
}

Relation QueryBinder::tableRelation(TableId id) const
{
    const Table& table = m_context.script.catalog[id];
    Relation relation;
    relation.kind = RelationKind::Table;
    relation.table = id;
    relation.name = relation.alias = table.name;
    for (const TableColumn& column : table.columns)
        relation.columns.push_back({column.name, column.type, column.collation, column.notNull, column.pseudo,
                                    column.shownWithRows, column.picked});
    for (const int column : table.primaryKey)
        relation.columns[column].inPrimaryKey = !table.appendOnly;
    return relation;
}

Relation QueryBinder::blockRelation(RelationKind kind, BlockId block, const std::vector<syntax::Name>& columnNames)
{
    Relation relation;
    relation.kind = kind;
    relation.block = block;
    for (const OutputColumn& column : m_query[block].columns) {
        relation.columns.push_back({column.name, column.type, column.collation});
        relation.columns.back().picked = column.fromStar && m_query[column.expr].pickedOwner;
    }
    rename(relation, columnNames);
    if (kind == RelationKind::Recursion) {
        m_query.blocks[block].recursive = true;
        m_query.blocks[m_open.back()].readsRecursion = true;
    } else {
        use(block);
    }
    return relation;
}

// A view is bound where it was declared, once for each query that uses it.
BlockId QueryBinder::view(TableId id)
{
    if (const auto bound = m_views.find(id); bound != m_views.end())
        return bound->second;
    const Table& table = m_context.script.catalog[id];
    if (++m_viewDepth > maxNesting)
        throw SqlError("nesting-too-deep", "These views build on one another more than 1,000 levels deep.",
                       table.declaration);
    auto ctes = std::exchange(m_ctes, {});
    const auto* syntax = std::exchange(m_syntax, m_context.script.syntax.get());
    const int offset = std::exchange(m_offset, table.declaration.begin);
    const bool quiet = std::exchange(m_quiet, true);
    const BlockId block = query(table.view.value_or(View{}).query, nullptr);
    m_ctes = std::move(ctes);
    m_syntax = syntax;
    m_offset = offset;
    m_quiet = quiet;
    --m_viewDepth;
    return m_views[id] = block;
}

TableId QueryBinder::inferTable(const syntax::Path& path)
{
    Table table;
    table.database = path.size() > 1 ? databaseOf(path) : m_context.script.catalog.currentSchema(m_offset);
    table.name = path.back().text;
    table.origin = TableOrigin::Inferred;
    m_context.engine.adopt(table);
    return m_context.script.catalog.add(std::move(table));
}

QueryBinder::BoundSource QueryBinder::join(const syntax::From& from, Scope* outer, Scope* lateral)
{
    const auto& written = std::get<syntax::Join>(from.node);
    BoundSource left = source(written.left, outer, lateral);
    Scope leftScope{lateral, &left.names};
    BoundSource right = source(written.right, outer, &leftScope);

    Join inputs;
    inputs.left = left.source;
    inputs.right = right.source;
    const JoinId id = m_query.add(std::move(inputs));
    Join& join = m_query.joins[id];
    join.kind = written.kind;
    join.owner = m_open.back();
    join.keywords = written.keywords;
    join.title = written.title;
    join.range = {written.keywords.begin, std::max(from.range.end, written.keywords.end)};
    m_context.engine.bindJoin(written, id, m_query, m_context.script.catalog);
    if (written.natural || !written.usingColumns.empty()) {
        join.form = written.natural ? JoinForm::Natural : JoinForm::Using;
        mergeColumns(id,
                     written.natural ? commonColumns(left.names, right.names, written.keywords) : written.usingColumns,
                     left.names, right.names);
    }
    if (written.usingAlias) {
        auto shared = std::make_shared<Names>();
        std::copy_n(left.names.entries.begin(), join.sharedColumns.size(), std::back_inserter(shared->entries));
        left.names.joinAliases[nameKey(written.usingAlias->text, m_query.dialect)] = std::move(shared);
    }
    if (written.assumesKeys)
        assumeKeys(id, left.names.relations.back(), right.names.relations.front());
    left.names.add(std::move(right.names));
    if (written.on) {
        Scope scope{outer, &left.names};
        const ExprId on = expression(*written.on, scope);
        forbidAggregates(on, "ON");
        join.form = JoinForm::On;
        join.on = on;
        join.terms = flattened(m_query, on, Op::And);
    }
    if (from.alias)
        nameJoin(*from.alias, left.names);
    return {id, std::move(left.names)};
}

// The key is named after the two tables, so it is the same wherever they meet.
void QueryBinder::assumeKeys(JoinId id, RelationId left, RelationId right)
{
    const auto [first, second] = std::minmax(m_query[left].name, m_query[right].name);
    const std::string name = fmt::format("{}_{}_KEY", first, second);
    const SourceRange range = m_query[id].range;
    std::vector<ExprId> keys;
    for (const RelationId side : {left, right}) {
        const std::optional<ColumnRef> key =
            m_query[side].isTable() && mayHaveMoreColumns(side) ? inferColumn(side, name) : std::nullopt;
        keys.push_back(key ? reference(*key, range, true)
                           : m_query.add({Opaque{"To run this on declared tables, give the join its ON."}, {}, range}));
    }
    m_query.joins[id].form = JoinForm::Assumed;
    m_query.joins[id].terms = {addOperation(m_query, {Op::Equal}, keys, range, true)};
}

void QueryBinder::nameJoin(const syntax::Alias& alias, Names& names)
{
    auto name = alias.columns.begin();
    for (Entry& entry : names.entries) {
        if (!entry.hidden && name != alias.columns.end())
            entry.name = (name++)->text;
    }
    if (name != alias.columns.end())
        error("column-count-mismatch", "There are more names than the join has columns.", name->range);
    names.index.clear();
    names.indexed = 0;
    auto inside = std::make_shared<Names>(names);
    names.joinAliases[nameKey(alias.name.text, m_query.dialect)] = std::move(inside);
}

std::vector<syntax::Name> QueryBinder::commonColumns(const Names& left, const Names& right, SourceRange range)
{
    std::vector<syntax::Name> common;
    for (const Entry& entry : left.entries) {
        const auto same = [&](const Entry& other) { return !other.hidden && sameName(other.name, entry.name); };
        if (!entry.hidden && std::ranges::any_of(right.entries, same))
            common.push_back({entry.name, range});
    }
    if (common.empty() && mayHaveMoreColumns(left.relations.back()) && mayHaveMoreColumns(right.relations.front()))
        common.push_back({"id", range});
    return common;
}

// Each shared name becomes a term of the join, and one column that comes first in `*`.
void QueryBinder::mergeColumns(JoinId id, const std::vector<syntax::Name>& shared, Names& left, Names& right)
{
    Join& join = m_query.joins[id];
    const auto isOpen = [this](RelationId relation) { return mayHaveMoreColumns(relation); };
    const bool sidesAreOpen =
        std::ranges::any_of(left.relations, isOpen) || std::ranges::any_of(right.relations, isOpen);
    std::vector<Entry> merged;
    for (const syntax::Name& name : shared) {
        const auto take = [&](Names& names) {
            const std::vector<std::size_t> found = findEntries(names, name.text);
            if (found.empty() && names.relations.size() > 1 && mayHaveMoreColumns(names.relations.back()))
                inferColumn(names.relations.back(), name.text);
            Scope scope{nullptr, &names};
            const ExprId column = found.size() == 1 ? reference(names.entries[found[0]], name.range, true)
                                                    : bareColumn(name, name.range, scope);
            for (const std::size_t entry : found)
                names.entries[entry].hidden = true;
            return column;
        };
        const ExprId a = take(left);
        const ExprId b = take(right);
        // Which columns undeclared tables have in common is not known.
        for (const ExprId key : {a, b})
            m_query.expressions[key].guessedOwner =
                m_query[key].guessedOwner || (join.form == JoinForm::Natural && sidesAreOpen);
        join.terms.push_back(addOperation(m_query, {Op::Equal}, {a, b}, name.range, true));
        join.sharedColumns.push_back(name.text);
        ExprId value = join.kind == JoinKind::Right ? b : a;
        const SqlType type = commonType(m_query[a].type, m_query[b].type);
        if (join.kind == JoinKind::Full)
            value = addMergedKey(m_query, id, a, b, name.range);
        else if (!type.guessed && !storedAlike(m_query[value].type, type))
            value = convertedTo(m_query, value, type);
        else if (!type.guessed && type == TypeKind::Integer)
            m_query.expressions[value].type = type;
        const auto* column = m_query[a].as<ColumnRef>();
        merged.push_back({column ? m_query[*column].name : name.text, {}, value});
    }
    left.entries.insert(left.entries.begin(), merged.begin(), merged.end());
    left.index.clear();
    left.indexed = 0;
}

}  // namespace joinlens
