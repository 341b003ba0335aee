#include "model/evaluate/script_tables.h"

#include "model/data/files.h"
#include "model/data/generated_rows.h"
#include "model/evaluate/sqlite_folder.h"
#include "model/sql/text.h"

#include <fmt/core.h>

namespace joinlens {

namespace {

using OnConflict = syntax::Insert::OnConflict;

// Nothing if a part is NULL, since NULLs never clash.
std::optional<std::string> keyText(const Row& row, const std::vector<int>& columns)
{
    std::vector<std::string> parts;
    for (const int column : columns) {
        if (row[column].isNull())
            return std::nullopt;
        parts.push_back(sqlLiteral(row[column].view()));
    }
    return joined(parts, ", ");
}

// A fraction in a whole-number column is kept: rounding it would change which rows match.
std::optional<Value> storedAs(Type type, ValueView value)
{
    const std::optional<ValueView> number = value.isText() ? parseNumber(value.bytes) : value;
    std::optional<Value> converted = convertTo(type, value);
    if (type == Type::Integer && converted && number && number->isNumber()
        && compareValues(converted->view(), *number) != 0)
        return Value(*number);
    return converted;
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
    return rowsOf(relation.table);
}

bool ScriptTables::isAtHand(TableId id) const
{
    const std::optional<std::size_t>& source = m_script.catalog[id].dataSource;
    return !source || m_files[*source]->rowsIfRead();
}

SharedTable ScriptTables::rowsOf(TableId id)
{
    const Table& table = m_script.catalog[id];
    Contents& contents = m_contents[id];
    if (contents.snapshot)
        return contents.snapshot;
    if (!contents.editable)
        return contents.snapshot =
                   table.dataSource ? fileRows(table) : tableOf(std::vector<Row>(), table.columns.size());
    RowNumbers live = allRows(contents.replaced.size());
    std::erase_if(live, [&contents](RowNumber row) { return contents.replaced[row] != 0; });
    const std::size_t size = live.size();
    return contents.snapshot = tableOf(
               pick(viewsOf(contents.columns), size == contents.replaced.size() ? nullptr : share(std::move(live))),
               size);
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
    if (contents == m_contents.end() || contains(contents->second.origins, nullptr))
        return {};
    std::vector<const InsertedRow*> origins;
    for (std::size_t row = 0; row < contents->second.origins.size(); ++row) {
        if (contents->second.replaced[row] == 0)
            origins.push_back(contents->second.origins[row]);
    }
    return origins;
}

void ScriptTables::setRows(TableId id, SharedTable rows, std::vector<const InsertedRow*> origins)
{
    Contents& contents = m_contents[id] = {};
    contents.snapshot = std::move(rows);
    contents.replaced.resize(origins.size());
    contents.origins = std::move(origins);
}

ScriptTables::Contents& ScriptTables::editable(TableId id)
{
    Contents& contents = m_contents[id];
    if (!contents.editable) {
        const Table& table = m_script.catalog[id];
        const SharedTable earlier = rowsOf(id);
        contents.editable = true;
        contents.columns.resize(table.columns.size());
        contents.keys.resize(table.keys().size());
        for (std::size_t row = 0; row < earlier->size; ++row)
            store(table, contents, rowAt(*earlier, row), nullptr);
    }
    return contents;
}

void ScriptTables::store(const Table& table, Contents& contents, const Row& row, const InsertedRow* origin)
{
    const std::vector<std::vector<int>> keys = table.keys();
    for (std::size_t i = 0; i < keys.size(); ++i) {
        if (const auto key = keyText(row, keys[i]))
            contents.keys[i][*key] = static_cast<RowNumber>(contents.replaced.size());
    }
    for (std::size_t i = 0; i < row.size(); ++i) {
        contents.columns[i].append(row[i].view());
        if (table.columns[i].autoNumbered)
            contents.lastNumber = std::max(contents.lastNumber, std::min(row[i].view().integer, INT64_MAX - 1));
    }
    contents.origins.push_back(origin);
    contents.replaced.push_back(0);
    contents.snapshot.reset();
}

void ScriptTables::insert(const Load& load, Row row, const InsertedRow* origin, SourceRange range)
{
    const Table& table = m_script.catalog[load.table];
    Contents& contents = editable(load.table);
    for (std::size_t i = 0; i < row.size(); ++i) {
        const TableColumn& column = table.columns[i];
        const std::optional<Value> value = storedAs(column.type, row[i].view());
        if (!value)
            throw SqlError("bad-value",
                           fmt::format("{} does not fit {}, which is {}.", shortened(sqlLiteral(row[i].view()), 40),
                                       column.name, typeName(column.type)),
                           range);
        row[i] = *value;
        if (row[i].isNull() && column.autoNumbered)
            row[i] = Value::ofInteger(contents.lastNumber + 1);
        if (row[i].isNull() && column.notNull)
            throw SqlError("bad-value", fmt::format("{} of {} cannot be NULL.", column.name, table.name), range);
    }
    const std::vector<std::vector<int>> keys = table.keys();
    for (std::size_t i = 0; i < keys.size(); ++i) {
        const std::optional<std::string> key = keyText(row, keys[i]);
        const auto clash = key ? contents.keys[i].find(*key) : contents.keys[i].end();
        if (clash == contents.keys[i].end() || contents.replaced[clash->second] != 0)
            continue;
        if (load.onConflict == OnConflict::Ignore)
            return;
        if (load.onConflict == OnConflict::Fail)
            throw SqlError("duplicate-key",
                           fmt::format("{} already has a row with the key {}, so this one is left out.", table.name,
                                       shortened(clash->first, 60)),
                           range);
        contents.replaced[clash->second] = 1;
    }
    store(table, contents, row, origin);
}

Value ScriptTables::cellValue(const BoundStatement& statement, const TableColumn& column, const InsertedCell& cell)
{
    if (const auto* value = std::get_if<Value>(&cell.content))
        return *value;
    if (const auto* id = std::get_if<ExprId>(&cell.content))
        return constantValue(m_engine, *statement.query, *id, reader());
    if (const auto& fallback = column.defaultValue)
        return constantValue(m_engine, *fallback, (*fallback)[fallback->root].rows[0][0]);
    return {};
}

void ScriptTables::load(const BoundStatement& statement, const SharedTable& selected, Diagnostics& diagnostics)
{
    if (!statement.load || statement.broken || (statement.holdsSelect && !selected))
        return;
    const Load& load = *statement.load;
    const Table& table = m_script.catalog[load.table];
    if (statement.role != StatementRole::Insert && selected->columns.size() == table.columns.size()) {
        m_contents[load.table].snapshot = selected;
        return;
    }
    constexpr int mostErrors = 5;
    int errors = 0;
    for (std::size_t i = 0; i < (selected ? selected->size : load.rows.size()); ++i) {
        m_engine.progress().tick(i * 16);
        try {
            Row row(table.columns.size());
            for (int column = 0; column < std::ssize(row); ++column) {
                const auto place =
                    static_cast<std::size_t>(std::ranges::find(load.columns, column) - load.columns.begin());
                if (selected && place < std::min(load.columns.size(), selected->columns.size()))
                    row[column] = Value(selected->columns[place][i]);
                else
                    row[column] = cellValue(statement, table.columns[column],
                                            !selected && place < load.columns.size() ? load.rows[i].cells[place]
                                                                                     : InsertedCell());
            }
            insert(load, std::move(row), selected ? nullptr : &load.rows[i],
                   selected ? statement.range : load.rows[i].range);
        } catch (const SqlError& error) {
            if (++errors <= (selected ? 1 : mostErrors))
                diagnostics.push_back(error.diagnostic());
        }
    }
}

}  // namespace joinlens
