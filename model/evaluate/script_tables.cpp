#include "model/evaluate/script_tables.h"

#include "model/base/text.h"
#include "model/data/files.h"
#include "model/data/generated_rows.h"
#include "model/evaluate/computations.h"
#include "model/evaluate/sqlite_folder.h"

#include <fmt/core.h>

namespace joinlens {

namespace {

// A fraction that a file has in a whole-number column is kept: rounding it would change which rows match.
std::optional<Value> storedAs(const SqlType& type, ValueView value)
{
    const std::optional<Value> number = value.isText() ? parseNumber(value.bytes) : Value(value);
    std::optional<Value> stored = convertTo(type, type == TypeKind::Integer && number ? number->view() : value);
    if (type == TypeKind::Integer && stored && number && number->view().isNumber()
        && compareValues(stored->view(), number->view()) != 0)
        return Value::ofReal(number->view().number());
    return stored;
}

std::optional<TableId> targetOf(const BoundStatement& statement)
{
    if (statement.load)
        return statement.load->table;
    if (statement.role != StatementRole::Change || !statement.query || !statement.query->change)
        return std::nullopt;
    return (*statement.query)[statement.query->change->target].table;
}

}  // namespace

ScriptTables::ScriptTables(Engine& engine, const BoundScript& script, const DataTables& files, bool mayGenerate)
    : m_engine(engine), m_script(script), m_files(files)
{
    const auto inserts = [&script](const BoundStatement& statement) {
        return statement.role == StatementRole::Insert && !(statement.holdsSelect && script.dialect == Dialect::Ksqldb);
    };
    m_hasData = !files.empty() || std::ranges::any_of(script.statements, inserts);
    if (m_hasData || !mayGenerate)
        return;
    for (auto& [id, rows] : generateRows(script, constantReader(engine))) {
        m_contents[id].snapshot = std::move(rows);
        m_generated = true;
    }
}

TableReader ScriptTables::reader()
{
    return [this](const Relation& relation) { return read(relation); };
}

SharedTable ScriptTables::read(const Relation& relation)
{
    const Table& table = m_script.catalog[relation.table];
    if (table.origin == TableOrigin::Inferred && m_hasData) {
        const auto nearest = nearestName(table.name, m_script.catalog.declaredNames(relation.range.begin));
        const SourceRange name{relation.range.begin, relation.range.begin + static_cast<int>(table.name.size())};
        std::vector<Fix> fixes;
        if (nearest && equalsIgnoringCase(textIn(*m_script.text, name), table.name))
            fixes.push_back({"Write " + *nearest, {{name, spellName(*nearest, m_script.dialect)}}});
        throw SqlError(
            "unknown-table",
            fmt::format("There is no table {}. {}", table.name,
                        nearest ? fmt::format("Did you mean {}?", *nearest) : "Add its file, or declare it."),
            relation.range, fixes);
    }
    requireKnownRows(relation.table, relation.range);
    return rowsOf(relation.table);
}

void ScriptTables::requireKnownRows(TableId id, SourceRange range) const
{
    const auto contents = m_contents.find(id);
    if (contents == m_contents.end() || !contents->second.spoiledBy)
        return;
    const SourceRange cause = contents->second.spoiledBy.value_or(range);
    const std::string_view text = textIn(*m_script.text, cause);
    throw cannotRun(
        fmt::format("The rows of {} are not known, since the statement in line {} ({}) could not be carried out here.",
                    m_script.catalog[id].name, LineIndex(*m_script.text).placeOf(cause.begin).line,
                    shortened(text.substr(0, text.find_first_of("\r\n")), 40)),
        range);
}

bool ScriptTables::isAtHand(TableId id) const
{
    const std::optional<std::size_t>& source = m_script.catalog[id].dataSource;
    const bool spoiled = m_contents.contains(id) && m_contents.at(id).spoiledBy;
    return !spoiled && (!source || m_files[*source]->rowsIfRead());
}

SharedTable ScriptTables::rowsOf(TableId id)
{
    const Table& table = m_script.catalog[id];
    Contents& contents = m_contents[id];
    requireKnownRows(id, table.declaration);
    if (contents.snapshot)
        return contents.snapshot;
    if (contents.editable)
        return contents.snapshot = contents.editable->snapshot();
    return contents.snapshot = table.dataSource ? fileRows(table) : tableOf(std::vector<Row>(), table.columns.size());
}

// The script may declare the table with other types, or only some of its columns.
SharedTable ScriptTables::fileRows(const Table& table)
{
    DataTable& file = *m_files[table.dataSource.value_or(0)];
    const SharedTable rows = file.rows(m_engine.progress());
    Columns columns;
    for (const TableColumn& column : table.columns) {
        const std::optional<int> found = file.definition().findColumn(column.name, Dialect::Standard);
        if (!found && !column.pseudo)
            throw SqlError("unknown-column", fmt::format("{} has no column {}.", fileName(file.path()), column.name),
                           table.declaration);
        if (found && file.definition().columns[*found].type == column.type
            && file.definition().columns[*found].notNull >= column.notNull) {
            columns.push_back(rows->columns[*found]);
            continue;
        }
        Column converted;
        for (std::size_t row = 0; row < rows->size; ++row) {
            m_engine.progress().tick(row + 1);
            const ValueView stored = found ? rows->columns[*found][row] : ValueView::ofInteger(0);
            const std::optional<Value> value = storedAs(column.type, stored);
            if (!value || (value->isNull() && column.notNull)) {
                throw SqlError("bad-value",
                               fmt::format("Row {} of {} has {} in {}, which is declared {}.", row + 1,
                                           fileName(file.path()), shortened(sqlLiteral(stored), 40), column.name,
                                           value ? "NOT NULL" : column.declaredType),
                               table.declaration);
            }
            converted.append(value->view());
        }
        columns.push_back(viewOf(std::move(converted)));
    }
    return tableOf(std::move(columns), rows->size);
}

std::vector<const InsertedRow*> ScriptTables::originsOf(TableId id) const
{
    const auto contents = m_contents.find(id);
    if (contents == m_contents.end() || contents->second.spoiledBy)
        return {};
    const std::optional<EditableTable>& edited = contents->second.editable;
    std::vector<const InsertedRow*> origins = edited ? edited->origins() : contents->second.origins;
    return contains(origins, nullptr) ? std::vector<const InsertedRow*>() : origins;
}

void ScriptTables::setRows(TableId id, SharedTable rows, std::vector<const InsertedRow*> origins)
{
    m_contents.erase(id);
    m_contents[id].snapshot = std::move(rows);
    m_contents[id].origins = std::move(origins);
}

EditableTable& ScriptTables::editable(TableId id)
{
    std::optional<EditableTable>& rows = m_contents[id].editable;
    return rows ? *rows : rows.emplace(m_script.catalog[id], *rowsOf(id));
}

void ScriptTables::spoil(TableId id, const BoundStatement& statement)
{
    std::optional<SourceRange>& cause = m_contents[id].spoiledBy;
    cause = cause.value_or(statement.range);
}

void ScriptTables::truncate(TableId id, const BoundStatement& statement)
{
    const Table& table = m_script.catalog[id];
    Contents& contents = m_contents[id];
    const auto isNumbered = [](const TableColumn& column) { return column.numbering.has_value(); };
    if (!table.outdated && (statement.restartsNumbering || std::ranges::none_of(table.columns, isNumbered)))
        contents.spoiledBy.reset();
    contents.snapshot = tableOf(std::vector<Row>(), table.columns.size());
    if (!contents.editable)
        return;
    for (const RowNumber row : contents.editable->liveRows())
        contents.editable->remove(row);
    if (statement.restartsNumbering)
        contents.editable->restartNumbering();
}

void ScriptTables::load(TableChanger& changer, const Load& load, const RowTable* selected, Diagnostics& diagnostics)
{
    const int mostErrors = selected ? 1 : 5;
    int errors = 0;
    for (std::size_t i = 0; i < (selected ? selected->size : load.rows.size()); ++i) {
        m_engine.progress().tick(i * 16);
        try {
            if (selected)
                changer.insert(load, *selected, i);
            else
                changer.insert(load, load.rows[i]);
        } catch (const SqlError& error) {
            const std::string& code = error.diagnostic().code;
            if (load.onConflict == syntax::Insert::OnConflict::Update
                || (code != "bad-value" && code != "duplicate-key"))
                throw;
            if (++errors <= mostErrors)
                diagnostics.push_back(error.diagnostic());
        }
    }
}

void ScriptTables::change(TableId id, const BoundStatement& statement, const QueryRun* run, Diagnostics& diagnostics)
{
    const Table& table = m_script.catalog[id];
    std::optional<QueryRun> unseen;
    if (!run && !statement.load) {
        run = &unseen.emplace(runQuery(m_engine, *statement.query, reader()));
        if (run->error)
            diagnostics.push_back(*run->error);
    }
    if (run && run->error) {
        spoil(id, statement);
        return;
    }
    const SharedTable selected = run ? run->blocks[statement.query->root].result : nullptr;
    if (selected && statement.load && statement.role != StatementRole::Insert
        && selected->columns.size() == table.columns.size()) {
        m_contents[id].snapshot = selected;
        return;
    }
    const bool readsTables =
        (statement.query && !statement.query->relations.empty())
        || (statement.load && statement.load->conflictUpdate && statement.load->conflictUpdate->relations.size() > 2);
    // The statement's own subqueries see the rows as they were.
    if (readsTables)
        rowsOf(id);
    TableChanger changer(m_engine, table, editable(id), statement, reader());
    if (statement.load)
        load(changer, *statement.load, selected.get(), diagnostics);
    else
        changer.change(statement.query->change.value(), *run);
    m_contents[id].snapshot.reset();
    if (!changer.removedValuesOf(allRows(table.columns.size())))
        return;
    for (const auto& [child, key] : m_script.catalog.referencesTo(id)) {
        const auto target = m_script.catalog.target(*key);
        if (key->changesChildren && target && changer.removedValuesOf(target->second))
            spoil(child, statement);
    }
}

void ScriptTables::follow(const BoundStatement& statement, const QueryRun* run, Diagnostics& diagnostics)
{
    for (const TableId id : statement.truncated)
        truncate(id, statement);
    for (const TableId id : statement.spoiled)
        spoil(id, statement);
    const std::optional<TableId> target = targetOf(statement);
    if (!target || statement.broken || statement.hasErrors || (statement.holdsSelect && !run)
        || m_contents[*target].spoiledBy)
        return;
    // Whatever reads it gets an error of its own.
    if (m_script.catalog[*target].origin == TableOrigin::Inferred && m_hasData && !statement.load)
        return;
    try {
        change(*target, statement, run, diagnostics);
    } catch (const SqlError& error) {
        diagnostics.push_back(error.diagnostic());
        spoil(*target, statement);
    }
}

}  // namespace joinlens
