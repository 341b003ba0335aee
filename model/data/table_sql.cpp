#include "model/data/table_sql.h"

#include "model/sql/text.h"

#include <fmt/core.h>

namespace joinlens {

std::string cellSql(const Value& value, Type type)
{
    return type == Type::Boolean && value.view().isNumber() ? displayText(value.view(), type)
                                                            : sqlLiteral(value.view());
}

std::string createStatement(const Table& table, Dialect dialect)
{
    const bool ksqldb = dialect == Dialect::Ksqldb;
    std::vector<std::string> columns;
    for (int i = 0; i < std::ssize(table.columns); ++i) {
        const TableColumn& column = table.columns[i];
        if (column.pseudo)
            continue;
        std::string_view type = typeName(column.type);
        if (ksqldb && (column.type == Type::Text || column.type == Type::Decimal))
            type = column.type == Type::Text ? "STRING" : "DOUBLE";
        const char* key = table.primaryKey == std::vector{i} ? (table.stream ? " KEY" : " PRIMARY KEY") : "";
        columns.push_back(fmt::format("{} {}{}", spellName(column.name, dialect), type, key));
    }
    const std::string properties =
        fmt::format(" WITH (KAFKA_TOPIC={}, VALUE_FORMAT='JSON')", quotedWith(asciiLower(table.name), '\''));
    return fmt::format("CREATE {} {} ({}){};\n", table.stream ? "STREAM" : "TABLE", spellName(table.name, dialect),
                       joined(columns, ", "), ksqldb ? properties : "");
}

std::string insertStatements(const Table& table, const std::vector<Row>& rows, Dialect dialect)
{
    std::vector<std::size_t> written;
    std::vector<std::string> names;
    for (std::size_t i = 0; i < table.columns.size(); ++i) {
        const auto isSet = [i](const Row& row) { return row[i].view().integer != 0; };
        if (table.columns[i].pseudo && (table.columns[i].name != "ROWTIME" || std::ranges::none_of(rows, isSet)))
            continue;
        written.push_back(i);
        names.push_back(spellName(table.columns[i].name, dialect));
    }
    std::vector<std::string> tuples;
    for (const Row& row : rows) {
        std::vector<std::string> cells;
        cells.reserve(written.size());
        for (const std::size_t i : written)
            cells.push_back(cellSql(row[i], table.columns[i].type));
        tuples.push_back("(" + joined(cells, ", ") + ")");
    }
    const std::string head =
        fmt::format("INSERT INTO {} ({}) VALUES", spellName(table.name, dialect), joined(names, ", "));
    if (rows.empty())
        return {};
    // ksqlDB takes one row in each statement.
    if (dialect == Dialect::Ksqldb || rows.size() == 1)
        return head + " " + joined(tuples, ";\n" + head + " ") + ";\n";
    return head + "\n  " + joined(tuples, ",\n  ") + ";\n";
}

}  // namespace joinlens
