#include "model/query/script_binder.h"

#include "model/base/text.h"

#include <QRegularExpression>
#include <fmt/core.h>

namespace joinlens {

const EngineRules& engineRulesOf(const BoundScript& script)
{
    static const EngineRules none;
    return script.engineRules ? *script.engineRules : none;
}

ScriptBinder::ScriptBinder(BoundScript& script, const syntax::Script& syntax, std::set<int> outlined)
    : m_context{script, engineRulesOf(script)}, m_syntax(syntax), m_outlined(std::move(outlined)),
      m_catalog(script.catalog), m_effects(script.catalog)
{
    for (const TableId id : m_catalog.ids())
        m_context.sourcesDeclared = m_context.sourcesDeclared || m_catalog[id].origin != TableOrigin::Inferred;
}

void ScriptBinder::learnFrom(const Catalog& earlier)
{
    for (const TableId id : earlier.ids()) {
        if (earlier[id].origin == TableOrigin::Script && earlier[id].isPartlyInferred() && !earlier[id].createdFrom)
            m_learned[earlier[id].declaration.begin] = &earlier[id];
    }
}

void ScriptBinder::addLearnedColumns(Table& table) const
{
    const auto learned = m_learned.find(table.declaration.begin);
    if (learned == m_learned.end())
        return;
    const Table& earlier = *learned->second;
    const bool hasKey = !table.primaryKey.empty();
    for (int i = 0; i < std::ssize(earlier.columns); ++i) {
        if (!earlier.columns[i].inferred)
            continue;
        const int column = table.inferColumn(earlier.columns[i].name, dialect());
        table.columns[column] = earlier.columns[i];
        if (!hasKey && contains(earlier.primaryKey, i))
            table.primaryKey.push_back(column);
    }
}

void ScriptBinder::remember(const syntax::Statement& written)
{
    if (const auto* set = std::get_if<syntax::SetParameter>(&written.action)) {
        m_context.parameters.erase(set->name);
        if (set->value)
            m_context.parameters[set->name] = *set->value;
    }
    if (const auto* type = std::get_if<syntax::DeclareType>(&written.action)) {
        const std::string name = asciiUpper(type->name.text);
        if (type->base.empty())
            m_context.types.erase(name);
        else if (!type->ifNotExists || !m_context.types.contains(name))
            m_context.types[name] = {type->name, m_context.spelledOut(type->base), type->isEnum};
    }
}

void ScriptBinder::bind(const syntax::Statement& written, bool declares)
{
    Diagnostics& diagnostics = m_context.script.diagnostics;
    const std::size_t reported = diagnostics.size();
    BoundStatement statement;
    statement.range = written.range;
    statement.broken = written.broken;
    statement.cutOffs = written.cutOffs;
    statement.inRoutine = written.surroundings.routine != nullptr;
    try {
        bindAction(written, statement, declares);
    } catch (const SqlError& error) {
        if (!written.broken)
            diagnostics.push_back(error.diagnostic());
        statement.load.reset();
    }
    statement.hasErrors = written.broken;
    statement.lacksOnlyNames = !written.broken && statement.role == StatementRole::Query;
    for (Diagnostic& diagnostic : std::span(diagnostics).subspan(reported)) {
        if (diagnostic.severity != Severity::Error)
            continue;
        statement.hasErrors = true;
        statement.lacksOnlyNames =
            statement.lacksOnlyNames
            && contains(std::array{"unknown-column", "unknown-qualifier", "ambiguous-column"}, diagnostic.code);
        if (statement.inRoutine && written.surroundings.routine->isQuoted)
            diagnostic.severity = Severity::Info;
    }
    // Most of a procedure's queries only look something up.
    if (statement.holdsSelect && (written.isFragment || statement.inRoutine) && statement.query->joins.empty()
        && !statement.load && statement.role != StatementRole::Change)
        statement.holdsSelect = false;
    if (declares)
        m_effects.follow(written, textIn(*m_context.script.text, written.range), statement);
    m_context.script.statements.push_back(std::move(statement));
}

void ScriptBinder::bindAction(const syntax::Statement& written, BoundStatement& statement, bool declares)
{
    remember(written);
    if (written.query) {
        QueryBinder binder(m_context, m_syntax, written);
        if (m_outlined.contains(written.range.begin))
            binder.allowViewsAsTables();
        binder.bindRoot(*written.query);
        m_chainLength = binder.chainLength();
        statement.readsViewsAsTables = binder.hasReadViewAsTable();
        statement.query = binder.result();
        statement.holdsSelect = true;
        statement.role = StatementRole::Query;
    }
    if (const auto* creation = std::get_if<syntax::Create>(&written.action)) {
        create(*creation, written, statement, declares);
    } else if (const auto* insertion = std::get_if<syntax::Insert>(&written.action)) {
        insert(*insertion, written, statement);
    } else if (const auto* change = std::get_if<syntax::Change>(&written.action)) {
        statement.role = statement.query->change ? StatementRole::Change : StatementRole::Query;
        if (!statement.query->change)
            m_context.script.diagnostics.push_back({"statement-skipped", Severity::Info,
                                                    "This kind of change is not made, so its tables cannot be read "
                                                    "after it. The rows that it finds are shown.",
                                                    change->name.back().range});
        statement.target = change->name.back().text;
        statement.holdsSelect = statement.query->relations.size() > 1;
    } else if (const auto* truncation = std::get_if<syntax::Truncate>(&written.action)) {
        truncate(*truncation, written, statement);
    } else if (const auto* path = std::get_if<syntax::SetSearchPath>(&written.action)) {
        m_catalog.setSearchPath(written.range.end, path->schemas);
    } else if (const auto* setting = std::get_if<syntax::Configure>(&written.action)) {
        m_catalog.configure(written.range.end, *setting);
    } else if (const auto* extension = std::get_if<syntax::Extend>(&written.action)) {
        if (!isSkippedForLackOf(extension->name, written, false) && mayChange(extension->name, written))
            addElements(declared(extension->name, written), extension->elements, written);
    } else if (const auto* drop = std::get_if<syntax::Drop>(&written.action)) {
        for (const syntax::Path& name : drop->names) {
            const auto id = m_catalog.find(name, written.range.begin);
            if (id && m_catalog[*id].origin == TableOrigin::Script && mayChange(name, written))
                m_catalog[*id].visibleUntil = written.range.end;
        }
    } else {
        shapeResult(statement, nullptr);
    }
}

void ScriptBinder::truncate(const syntax::Truncate& truncation, const syntax::Statement& written,
                            BoundStatement& statement)
{
    statement.role = StatementRole::Truncate;
    statement.restartsNumbering = truncation.restartsNumbering;
    std::vector<TableId>& tables = statement.truncated;
    for (const syntax::Path& name : truncation.names) {
        if (const std::optional<TableId> id = m_catalog.find(name, written.range.begin))
            tables.push_back(*id);
    }
    for (std::size_t next = 0; truncation.cascades && next < tables.size(); ++next) {
        for (const auto& [child, key] : m_catalog.referencesTo(tables[next]))
            appendOnce(tables, child);
    }
}

void ScriptBinder::shapeResult(BoundStatement& statement, Table* sink)
{
    if (statement.holdsSelect)
        m_context.engine.shapeResult(statement, m_catalog, sink);
}

bool ScriptBinder::mayChange(const syntax::Path& path, const syntax::Statement& written) const
{
    const std::optional<TableId> id = m_catalog.find(path, written.range.begin);
    return !id || isWithinReach(m_catalog[*id], written);
}

// A script is mostly pasted without the declarations of the tables that it fills.
bool ScriptBinder::isSkippedForLackOf(const syntax::Path& path, const syntax::Statement& written, bool hasQuery) const
{
    const std::optional<TableId> id = m_catalog.find(path, written.range.begin);
    const bool isRefused = !m_context.engine.wordForDeclaredTable().empty()
                           || (!hasQuery && dialect()->names.insertNeedsDeclaration && !written.surroundings.routine);
    if ((id && m_catalog[*id].origin != TableOrigin::Inferred) || isRefused)
        return false;
    const auto nearest = nearestName(path.back().text, m_catalog.declaredNames(written.range.begin));
    if (!written.surroundings.routine)
        m_context.script.diagnostics.push_back(
            {"statement-skipped", Severity::Info,
             fmt::format("{} is not declared, so this statement does not change it.{}", path.back().text,
                         nearest ? fmt::format(" Did you mean {}?", *nearest) : ""),
             path.back().range});
    return true;
}

TableId ScriptBinder::declared(const syntax::Path& path, const syntax::Statement& written) const
{
    const syntax::Name& name = path.back();
    const std::optional<TableId> id = m_catalog.find(path, written.range.begin);
    if (id && (m_catalog[*id].view || m_catalog[*id].storedQuery))
        throw SqlError("unknown-table", fmt::format("{} is a view, not a table.", name.text), name.range);
    if (id && m_catalog[*id].origin != TableOrigin::Inferred)
        return *id;
    const auto nearest = nearestName(name.text, m_catalog.declaredNames(written.range.begin));
    throw SqlError(
        m_context.engine.unknownTableCode(),
        fmt::format("There is no table {}. {}", name.text,
                    nearest ? fmt::format("Did you mean {}?", *nearest) : "Declare it with CREATE TABLE first."),
        name.range);
}

std::vector<int> ScriptBinder::columnsNamed(Table& table, const std::vector<syntax::Name>& names) const
{
    std::vector<int> columns;
    for (const syntax::Name& name : names) {
        const std::optional<int> column =
            table.open ? table.inferColumn(name.text, dialect()) : table.findColumn(name.text, dialect());
        if (!column)
            throw SqlError("unknown-column", fmt::format("There is no column {} in {}.", name.text, table.name),
                           name.range);
        columns.push_back(*column);
    }
    return columns;
}

// False if the name is taken and the statement does not mind.
bool ScriptBinder::makeRoom(const syntax::Create& creation, const syntax::Statement& written, Table& table)
{
    const std::optional<TableId> id = m_catalog.find(creation.name, table.declaration.begin);
    if (!id || m_catalog[*id].origin == TableOrigin::Inferred)
        return true;
    Table& existing = m_catalog[*id];
    if (existing.origin == TableOrigin::Script) {
        if (!equalsIgnoringCase(existing.database, table.database))
            return true;
        if (creation.ifNotExists || !isWithinReach(existing, written))
            return false;
        // Each branch of a condition may declare it.
        if (!creation.orReplace && !written.surroundings.conditional && !written.surroundings.routine)
            throw SqlError("duplicate-table", fmt::format("{} is declared twice.", table.name),
                           creation.name.back().range);
    }
    // A declaration for a file's table gives the types and keys, and the file still gives the rows.
    if (!creation.elements.columns.empty() && !table.view)
        table.dataSource = existing.dataSource;
    existing.visibleUntil = table.declaration.end;
    return true;
}

void ScriptBinder::create(const syntax::Create& creation, const syntax::Statement& written, BoundStatement& statement,
                          bool declares)
{
    using Kind = syntax::Create::Kind;
    Table table;
    table.database =
        creation.name.size() > 1 ? databaseOf(creation.name) : m_catalog.currentSchema(written.range.begin);
    table.name = statement.target = creation.name.back().text;
    table.appendOnly = creation.kind == Kind::Stream;

    table.declaration = written.range;
    table.visibleFrom = written.range.end;
    if (written.surroundings.routine)
        table.visibleUntil = written.surroundings.routine->range.end;
    statement.role = table.appendOnly ? StatementRole::CreateStream : StatementRole::CreateTable;
    std::vector<syntax::Name> names;
    for (const syntax::ColumnDefinition& column : creation.elements.columns)
        names.push_back(column.name);
    if (creation.kind == Kind::View && written.query) {
        statement.role = StatementRole::CreateView;
        defineView(table, creation, written, *statement.query);
    } else if (written.query) {
        shapeResult(statement, &table);
        table.createdFrom = statement.query;
        Load load;
        for (const OutputColumn& column : (*statement.query)[statement.query->root].columns) {
            const std::size_t index = load.columns.size();
            load.columns.push_back(static_cast<int>(index));
            if (index == table.columns.size())
                table.columns.push_back(
                    {index < names.size() ? names[index].text : column.name, column.type, "", column.collation});
        }
        // Its query has a * over columns that are not all known.
        table.open = table.open
                     || ((*statement.query)[statement.query->root].mayHaveMoreColumns
                         && m_context.engine.wordForDeclaredTable().empty()
                         && dialect()->grammar.procedures != Procedures::InQuotesOnly);
        load.table = static_cast<TableId>(m_catalog.size());
        if (!creation.withNoData)
            statement.load = load;
    }
    if (!declares || !makeRoom(creation, written, table)) {
        statement.load.reset();
        return;
    }
    const TableId id = m_catalog.add(std::move(table));
    m_context.sourcesDeclared = m_context.sourcesDeclared || !written.query;

    if (!written.query)
        addElements(id, creation.elements, written);
    m_context.engine.complete(creation, id, m_catalog);
    addLearnedColumns(m_catalog[id]);
}

void ScriptBinder::defineView(Table& table, const syntax::Create& creation, const syntax::Statement& written,
                              const BoundQuery& query) const
{
    View& view = table.view.emplace();
    view.query = written.query.value();
    view.chainLength = m_chainLength + 1;
    for (const syntax::ColumnDefinition& column : creation.elements.columns)
        view.columns.push_back(column.name);
    if (creation.materialized)
        view.filledAt = written.range.end;

    const Block& root = query[query.root];
    view.columnsKnown = !m_outlined.empty() && !root.mayHaveMoreColumns && view.columns.size() <= root.columns.size();
    if (!view.columnsKnown)
        return;
    for (const OutputColumn& column : root.columns)
        table.columns.push_back({.name = column.name, .type = column.type, .collation = column.collation});
    for (std::size_t i = 0; i < view.columns.size(); ++i)
        table.columns[i].name = view.columns[i].text;
}

void ScriptBinder::addElements(TableId id, const syntax::TableElements& elements, const syntax::Statement& written)
{
    Table& table = m_catalog[id];
    for (const syntax::ColumnDefinition& column : elements.columns) {
        const std::optional<int> twin = table.findExactColumn(column.name.text);
        if (twin && table.columns[*twin].inferred)
            continue;
        if (twin)
            throw SqlError("duplicate-column", fmt::format("{} is declared twice.", column.name.text),
                           column.name.range);
        auto [type, collation] = m_context.declaredType(column.type);
        type.declared = true;
        if (!column.collation.empty())
            collation = collationNamed(column.collation, dialect());
        table.columns.push_back(
            {.name = column.name.text,
             .type = type,
             .declaredType = column.type,
             .collation = effectiveCollation(type, collation, dialect()),
             .notNull = column.notNull,
             .numbering = column.numbering,
             .computed = column.computed,
             .namesCollation = !column.collation.empty() && !equalsIgnoringCase(column.collation, "default")});
        if (column.defaultValue) {
            QueryBinder binder(m_context, m_syntax, written);
            binder.bindSingleValue(*column.defaultValue);
            table.columns.back().defaultValue = binder.result();
        }
    }
    for (const syntax::Constraint& constraint : elements.constraints)
        addConstraint(id, constraint, written);
}

void ScriptBinder::addConstraint(TableId id, const syntax::Constraint& constraint, const syntax::Statement& written)
{
    using Kind = syntax::Constraint::Kind;
    Table& table = m_catalog[id];
    const std::vector<int> columns = columnsNamed(table, constraint.columns);
    if (constraint.check) {
        QueryBinder binder(m_context, m_syntax, written);
        binder.bindViolations(id, *constraint.check);
        table.checkViolations.push_back(binder.result());
    } else if (constraint.kind == Kind::Unique) {
        table.uniqueKeys.push_back(columns);
    } else if (constraint.kind == Kind::ForeignKey) {
        static const QRegularExpression unchecked(R"(\b(NOT\s+VALID|NOVALIDATE|NOCHECK|DISABLE)\b)",
                                                  QRegularExpression::CaseInsensitiveOption);
        const std::string_view text = textIn(*m_context.script.text, written.range);
        table.foreignKeys.push_back({columns,
                                     constraint.parent.back().text,
                                     {},
                                     constraint.changesChildren,
                                     databaseOf(constraint.parent),
                                     !QString::fromUtf8(text.data(), std::ssize(text)).contains(unchecked)});
        for (const syntax::Name& name : constraint.parentColumns)
            table.foreignKeys.back().parentColumns.push_back(name.text);
    } else {
        append(table.primaryKey, columns);
        for (const int index : columns) {
            TableColumn& column = table.columns[index];
            column.notNull = column.notNull || !table.appendOnly;
            if (!column.numbering && dialect()->semantics.numbersIntegerKeys && columns.size() == 1
                && column.declaredType == "INTEGER")
                column.numbering = Numbering{.followsRows = true};
        }
    }
}

std::vector<int> ScriptBinder::columnsForInsert(Table& table, const syntax::Insert& insertion,
                                                const BoundStatement& statement) const
{
    if (!insertion.columns.empty())
        return columnsNamed(table, insertion.columns);
    std::vector<int> columns;
    if (table.open && statement.holdsSelect) {
        for (const OutputColumn& column : (*statement.query)[statement.query->root].columns)
            columns.push_back(table.inferColumn(column.name, dialect()));
        return columns;
    }
    if (dialect()->semantics.keyedRecords)
        columns = table.primaryKey;
    for (int i = 0; i < std::ssize(table.columns); ++i) {
        if (!table.columns[i].pseudo && !contains(columns, i))
            columns.push_back(i);
    }
    return columns;
}

void ScriptBinder::insert(const syntax::Insert& insertion, const syntax::Statement& written, BoundStatement& statement)
{
    statement.role = StatementRole::Insert;
    statement.target = insertion.name.back().text;
    shapeResult(statement, nullptr);
    if (isSkippedForLackOf(insertion.name, written, statement.holdsSelect))
        return;
    Load load{declared(insertion.name, written)};
    Table& table = m_catalog[load.table];
    load.onConflict = insertion.onConflict;
    load.columns = columnsForInsert(table, insertion, statement);
    load.conflictKey = columnsNamed(table, insertion.conflictKey);
    if (insertion.onConflict == syntax::Insert::OnConflict::Update) {
        QueryBinder binder(m_context, m_syntax, written);
        binder.bindConflictUpdate(load.table, insertion);
        load.conflictUpdate = binder.result();
    }

    const auto expectWidth = [&](std::size_t width, SourceRange range) {
        // Without a list, the values are for the first columns.
        if (insertion.columns.empty() && dialect()->semantics.insertsFirstColumns && load.rows.empty() && width > 0
            && width < load.columns.size())
            load.columns.resize(width);
        if (width != load.columns.size()) {
            throw SqlError(statement.holdsSelect ? m_context.engine.insertMismatchCode() : "column-count-mismatch",
                           fmt::format("There are {} for {} of {}.{}", counted(width, "value"),
                                       counted(load.columns.size(), "column"), table.name,
                                       table.open ? " Its columns are not declared, so list them." : ""),
                           range);
        }
    };
    if (insertion.values) {
        std::optional<QueryBinder> binder;
        for (const syntax::ValuesRow& row : insertion.values->rows) {
            expectWidth(row.values.size(), row.range);
            load.rows.push_back({{}, row.range});
            for (const syntax::ExprId value : row.values)
                load.rows.back().cells.push_back(cell(value, binder, written));
        }
        statement.query = binder ? binder->result() : nullptr;
    } else if (const Block& root = (*statement.query)[statement.query->root]; !root.mayHaveMoreColumns) {
        expectWidth(root.columns.size(), root.range);
    }
    statement.load = std::move(load);
}

// Most values are literals, and a long script of them should not pay for a bound query each.
InsertedCell ScriptBinder::cell(syntax::ExprId id, std::optional<QueryBinder>& binder, const syntax::Statement& written)
{
    const syntax::Expr& expr = m_syntax.expressions[id];
    if (const auto* literal = std::get_if<syntax::Literal>(&expr.node))
        return {literal->value, expr.range};
    if (equalsIgnoringCase(textIn(*m_context.script.text, expr.range), "DEFAULT"))
        return {{}, expr.range};
    QueryBinder& ready = binder ? *binder : binder.emplace(m_context, m_syntax, written);
    return {ready.bindConstant(id), expr.range};
}

}  // namespace joinlens
