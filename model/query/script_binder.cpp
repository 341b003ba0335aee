#include "model/query/script_binder.h"

#include "model/base/text.h"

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

}  // namespace joinlens
