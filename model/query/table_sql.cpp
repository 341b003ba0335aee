#include "model/query/table_sql.h"

#include "model/base/text.h"
#include "model/types/convert.h"

#include <cmath>
#include <fmt/core.h>
#include <utility>

namespace joinlens {

namespace {

// A file's table is found under its bare name.
std::string nameOf(const Table& table, Dialect dialect)
{
    const bool bare = table.origin == TableOrigin::Outside || isDefaultDatabase(table.database);
    return spellQualifiedName(bare ? "" : table.database, table.name, dialect);
}

std::string typeSql(const SqlType& type, const std::vector<Row>& rows, int column, Dialect dialect)
{

    const auto isLarge = [column](const Row& row) { return !std::in_range<std::int32_t>(row[column].view().integer); };
    return dialect->spellings.type(type == TypeKind::Integer && std::ranges::any_of(rows, isLarge) ? SqlType::bigInt()
                                                                                                   : type);
}

// Some of the dialects that have backslashes know neither a doubled quote nor a line break in a string.
std::string inDialect(const std::string& literal, Dialect dialect)
{
    if (!dialect->lexis.backslashEscapes || !literal.starts_with('\''))
        return literal;
    std::string escaped = "'";
    for (std::size_t i = 1; i + 1 < literal.size(); ++i) {
        const char c = literal[i];
        if (c == '\n' || c == '\r')
            escaped += c == '\n' ? "\\n" : "\\r";
        else
            escaped += c == '\\' || c == '\'' ? std::string{'\\', c} : std::string{c};
        i += c == '\'' ? 1 : 0;
    }
    return escaped + "'";
}

}  // namespace

std::string cellSql(const Value& value, const SqlType& type, Dialect dialect)
{
    const ValueView view = value.view();
    if (type == TypeKind::Boolean && view.isNumber())
        return displayText(view, type);
    const bool spelledByType =
        !view.isNull() && (type == TypeKind::Array || type.withZone || !std::isfinite(view.real));
    return inDialect(spelledByType ? quotedWith(outputText(view, type), '\'') : sqlLiteral(view), dialect);
}

std::string createStatement(const Table& table, const std::vector<Row>& rows, Dialect dialect)
{

    std::vector<std::string> columns;
    for (int i = 0; i < std::ssize(table.columns); ++i) {
        const TableColumn& column = table.columns[i];
        if (column.pseudo)
            continue;
        const char* key = table.primaryKey == std::vector{i} ? (table.appendOnly ? " KEY" : " PRIMARY KEY") : "";
        columns.push_back(
            fmt::format("{} {}{}", spellName(column.name, dialect), typeSql(column.type, rows, i, dialect), key));
    }
    const auto options = dialect->spellings.tableOptions;
    return fmt::format("CREATE {} {} ({}){};\n", table.appendOnly ? "STREAM" : "TABLE", nameOf(table, dialect),
                       joined(columns, ", "), options ? options(table.name) : "");
}

std::string insertStatements(const Table& table, const std::vector<Row>& rows, Dialect dialect)
{
    std::vector<std::size_t> written;
    std::vector<std::string> names;
    for (std::size_t i = 0; i < table.columns.size(); ++i) {
        const auto isSet = [i](const Row& row) { return row[i].view().integer != 0; };
        if (table.columns[i].pseudo && (!table.columns[i].shownWithRows || std::ranges::none_of(rows, isSet)))
            continue;
        written.push_back(i);
        names.push_back(spellName(table.columns[i].name, dialect));
    }
    std::vector<std::string> tuples;
    for (const Row& row : rows) {
        std::vector<std::string> cells;
        cells.reserve(written.size());
        for (const std::size_t i : written)
            cells.push_back(cellSql(row[i], table.columns[i].type, dialect));
        tuples.push_back("(" + joined(cells, ", ") + ")");
    }
    const std::string head = fmt::format("INSERT INTO {} ({}) VALUES", nameOf(table, dialect), joined(names, ", "));
    if (rows.empty())
        return {};
    if (!dialect->grammar.severalRowsInInsert || rows.size() == 1)
        return head + " " + joined(tuples, ";\n" + head + " ") + ";\n";
    return head + "\n  " + joined(tuples, ",\n  ") + ";\n";
}

}  // namespace joinlens
