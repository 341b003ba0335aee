#include "model/data/sqlite_file.h"

#include "model/base/text.h"
#include "model/data/files.h"
#include "model/data/sqlite.h"
#include "model/types/convert.h"

#include <sqlite3.h>

namespace joinlens {

namespace {

Statement about(const Connection& database, const std::string& sql, const std::string& name)
{
    Statement statement(database, sql);
    statement.bind(0, ValueView::ofText(name));
    return statement;
}

// SQLite enforces no size, length or padding.
SqlType typeOfColumn(const std::string& declared)
{
    const SqlType type = typeNamed(declared);
    if (isString(type))
        return TypeKind::Text;
    if (isJson(type))
        return TypeKind::Json;
    if (type == TypeKind::Money)
        return TypeKind::Decimal;
    return type == TypeKind::Array || isStructured(type) ? TypeKind::Unknown : type.kind;
}

// The same value as the type would store it, where it has another form for it. Anything else stays as it is.
std::optional<Value> inFormOf(const SqlType& type, ValueView value)
{
    if (type == TypeKind::Decimal && value.isNumber())
        return convertTo(type, ValueView::ofText(plainText(value)));
    if (type == TypeKind::Uuid && value.isText())
        return convertTo(type, value);
    const std::optional<Micros> instant = isInstant(type) && value.isText() ? parseInstant(value.bytes) : std::nullopt;
    if (!instant || (type == TypeKind::Date && isFinite(*instant) && startOfDay(*instant) != *instant))
        return std::nullopt;
    return Value::ofText(type == TypeKind::Date ? formatDate(*instant) : formatTimestamp(*instant));
}

void readColumns(const Connection& database, Table& table)
{
    std::map<std::int64_t, int> keyParts;
    Statement columns =
        about(database, "SELECT name, type, \"notnull\", pk FROM pragma_table_xinfo(?) WHERE hidden <> 1", table.name);
    while (columns.step()) {
        TableColumn column{columns.text(0), typeOfColumn(columns.text(1)), columns.text(1)};
        const char* collation = nullptr;
        sqlite3_table_column_metadata(database.handle(), nullptr, table.name.c_str(), column.name.c_str(), nullptr,
                                      &collation, nullptr, nullptr, nullptr);
        column.collation = collationNamed(collation ? collation : "");
        column.notNull = columns[2].integer != 0;
        if (columns[3].integer > 0)
            keyParts[columns[3].integer] = static_cast<int>(table.columns.size());
        table.columns.push_back(std::move(column));
    }
    for (const auto& part : keyParts)
        table.primaryKey.push_back(part.second);
    // Any other primary key may hold NULL in SQLite.
    if (table.primaryKey.size() == 1 && equalsIgnoringCase(table.columns[table.primaryKey[0]].declaredType, "INTEGER"))
        table.columns[table.primaryKey[0]].notNull = true;
}

void readKeys(const Connection& database, Table& table)
{
    Statement indexes =
        about(database, "SELECT name FROM pragma_index_list(?) WHERE \"unique\" AND NOT partial AND origin <> 'pk'",
              table.name);
    while (indexes.step()) {
        std::vector<int> key;
        for (Statement parts = about(database, "SELECT name FROM pragma_index_info(?)", indexes.text(0)); parts.step();)
            key.push_back(table.findColumn(parts.text(0), Dialect::Standard).value_or(-1));
        if (!contains(key, -1))
            table.uniqueKeys.push_back(key);
    }
    Statement links = about(
        database, R"(SELECT seq, "table", "from", "to" FROM pragma_foreign_key_list(?) ORDER BY id, seq)", table.name);
    while (links.step()) {
        if (links[0].integer == 0)
            table.foreignKeys.push_back({{}, links.text(1), {}});
        table.foreignKeys.back().columns.push_back(table.findColumn(links.text(2), Dialect::Standard).value_or(0));
        if (!links[3].isNull())
            table.foreignKeys.back().parentColumns.push_back(links.text(3));
    }
}

SharedTable readRows(const std::string& path, const Table& table, const Progress& progress)
{
    progress.report("Reading " + table.name + " from " + fileName(path));
    std::vector<std::string> names;
    for (const TableColumn& column : table.columns)
        names.push_back(quotedWith(column.name, '"'));
    std::vector<Column> columns(names.size());
    std::size_t size = 0;
    try {
        Connection database(path);
        database.watch(&progress);
        Statement rows(database, "SELECT " + joined(names, ", ") + " FROM " + quotedWith(table.name, '"'));
        for (; rows.step(); ++size) {
            for (int i = 0; i < std::ssize(columns); ++i) {
                const ValueView stored = rows[i];
                const std::optional<Value> formed = inFormOf(table.columns[i].type, stored);
                columns[i].append(formed ? formed->view() : stored);
            }
        }
    } catch (const SqliteError& error) {
        throw FileError(path, table.name + ": " + error.what());
    }
    return tableOf(viewsOf(std::move(columns)), size);
}

}  // namespace

DataTables readSqliteFile(const std::string& path, const std::string& name, const Progress& progress)
{
    DataTables tables;
    try {
        Connection database(path);
        database.watch(&progress);
        Statement listed(database, R"(SELECT name, rootpage > 0 FROM sqlite_master WHERE type IN ('table', 'view')
                                      AND name NOT LIKE 'sqlite\_%' ESCAPE '\' ORDER BY name COLLATE NOCASE)");
        while (listed.step()) {
            Table table;
            table.database = name.empty() ? fileStem(path) : name;
            table.name = listed.text(0);
            table.origin = TableOrigin::Outside;
            std::optional<std::size_t> size;
            const bool stored = listed[1].integer != 0;
            try {
                readColumns(database, table);
            } catch (const SqliteError&) {
                if (stored)
                    throw;
                continue;  // A view or virtual table that needs an extension must not keep the others out.
            }
            if (stored) {
                readKeys(database, table);
                Statement count(database, "SELECT count(*) FROM " + quotedWith(table.name, '"'));
                size = count.step() ? count[0].integer : 0;
            }
            const auto reader = [path, table](const Progress& later) { return readRows(path, table, later); };
            tables.push_back(std::make_shared<DataTable>(table, path, size, reader));
        }
    } catch (const SqliteError& error) {
        throw FileError(path, error.what());
    }
    if (tables.empty())
        throw FileError(path, "the database has no tables");
    return tables;
}

}  // namespace joinlens
