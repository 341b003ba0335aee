#include "model/query/statement_effects.h"

namespace joinlens {
namespace {

using Effect = syntax::Skipped::Effect;

std::vector<syntax::Path> targetsOf(const syntax::Statement& written)
{
    std::vector<syntax::Path> targets = written.mayChange;
    if (const auto* insertion = std::get_if<syntax::Insert>(&written.action))
        targets.push_back(insertion->name);
    else if (const auto* change = std::get_if<syntax::Change>(&written.action))
        targets.push_back(change->name);
    else if (const auto* truncation = std::get_if<syntax::Truncate>(&written.action))
        append(targets, truncation->names);
    else if (const auto* creation = std::get_if<syntax::Create>(&written.action); creation && written.query)
        targets.push_back(creation->name);
    return targets;
}

void stopTrusting(Table& table)
{
    table.outdated = true;
    for (TableColumn& column : table.columns) {
        column.notNull = false;
        column.type.guessed = true;
    }
}

}  // namespace

std::vector<TableId> StatementEffects::named(const std::vector<syntax::Path>& paths, int offset) const
{
    std::vector<TableId> tables;
    for (const syntax::Path& path : paths) {
        if (const std::optional<TableId> id = m_catalog.find(path, offset))
            appendOnce(tables, *id);
    }
    return tables;
}

std::vector<TableId> StatementEffects::scriptTables(int offset) const
{
    std::vector<TableId> tables = m_catalog.ids();
    std::erase_if(tables, [&](TableId id) {
        return m_catalog[id].origin != TableOrigin::Script || m_catalog[id].visibleFrom > offset;
    });
    return tables;
}

std::vector<TableId> StatementEffects::followSkipped(const syntax::Skipped& skipped, int offset)
{
    std::vector<TableId> tables = named(skipped.tables, offset);
    switch (skipped.effect) {
    case Effect::ChangesDeclaration:
        for (const TableId id : tables)
            stopTrusting(m_catalog[id]);
        return tables;
    case Effect::ChangesRows: return tables;
    case Effect::ChangesAnyTable: return scriptTables(offset);
    case Effect::RollsBack: return std::exchange(m_changedInTransaction, std::vector<TableId>()).value_or(tables);
    case Effect::AddsTrigger: m_triggered.insert(tables.begin(), tables.end()); break;
    case Effect::Begins: m_changedInTransaction = m_changedInTransaction.value_or(tables); break;
    case Effect::Commits: m_changedInTransaction.reset(); break;
    case Effect::Refreshes:
        for (const TableId id : tables) {
            if (std::optional<View>& view = m_catalog[id].view)
                view->filledAt = offset;
        }
        break;
    case Effect::None: break;
    }
    return {};
}

void StatementEffects::follow(const syntax::Statement& written, BoundStatement& statement)
{
    const int offset = written.range.end;
    const std::vector<TableId> changed = named(targetsOf(written), offset);
    if (const auto* skipped = std::get_if<syntax::Skipped>(&written.action))
        statement.spoiled = followSkipped(*skipped, offset);
    // A parent also has the rows of the tables that inherit from it.
    if (const auto* creation = std::get_if<syntax::Create>(&written.action); creation && !creation->parents.empty())
        statement.spoiled = named({creation->parents.front(), creation->parents.back(), creation->name}, offset);
    if (statement.hasErrors)
        append(statement.spoiled, changed);
    for (const TableId id : changed) {
        m_catalog[id].changedAt = offset;
        if (m_changedInTransaction)
            appendOnce(*m_changedInTransaction, id);
        if (m_triggered.contains(id))
            append(statement.spoiled, scriptTables(offset));
    }
}

}  // namespace joinlens
