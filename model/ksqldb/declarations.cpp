#include "model/ksqldb/declarations.h"

#include "model/base/text.h"
#include "model/ksqldb/formats.h"
#include "model/ksqldb/type_names.h"

#include <fmt/core.h>

#include <algorithm>

namespace joinlens::ksqldb {

namespace {

SourceRange placeOf(const Table& table, std::initializer_list<const char*> properties, SourceRange otherwise)
{
    const std::map<std::string, SourceRange>& written = clausesOf(table).written.valueRanges;
    for (const char* name : properties) {
        if (written.contains(name))
            return written.at(name);
    }
    return otherwise;
}

Fix setProperty(const Table& table, std::string name, const std::string& value)
{
    const syntax::PropertyList& list = clausesOf(table).written;
    // FORMAT may not stand beside one of the two that it sets.
    if ((name == "KEY_FORMAT" || name == "VALUE_FORMAT") && list.values.contains("FORMAT"))
        name = "FORMAT";
    const std::string text = quotedWith(value, '\'');
    const std::string property = name + "=" + text;
    if (list.valueRanges.contains(name))
        return {"Write " + property, {{list.valueRanges.at(name), text}}};
    if (list.range.empty())
        return {"Add " + property, {{list.range, " WITH (" + property + ")"}}};
    return {"Add " + property, {{{list.range.end - 1, list.range.end - 1}, ", " + property}}};
}

void checkTimestamp(const Table& table, SourceRange head)
{
    const std::string name = timestampName(table);
    if (name.empty() || name == "ROWTIME")
        return;
    const SourceRange range = placeOf(table, {"TIMESTAMP"}, head);
    const auto refusal = [range](const std::string& why, std::vector<Fix> fixes = {}) {
        return SqlError("bad-timestamp-column", why, range, std::move(fixes));
    };
    const std::optional<int> column = timestampColumn(table);
    if (!column && !table.open) {
        std::vector<std::string> names;
        for (const TableColumn& other : table.columns)
            names.push_back(other.name);
        const std::optional<std::string> nearest = nearestName(name, names);
        throw refusal(fmt::format("TIMESTAMP names {}, which is no column of {}.", name, table.name),
                      nearest ? std::vector{setProperty(table, "TIMESTAMP", spellName(*nearest, ksqldbDialect()))}
                              : std::vector<Fix>());
    }
    const std::string type = column ? nameOfType(table.columns[*column].type) : "";
    const bool hasFormat = propertiesOf(table).contains("TIMESTAMP_FORMAT");
    if (!type.empty() && type != "BIGINT" && type != "TIMESTAMP" && type != "STRING")
        throw refusal(
            fmt::format("A TIMESTAMP column must be a BIGINT, a TIMESTAMP or a STRING, and {} is {}.", name, type));
    if (type == "STRING" && !hasFormat && !clausesOf(table).written.abbreviated)
        throw refusal(fmt::format("{} is a STRING, so TIMESTAMP_FORMAT must say how to read it.", name),
                      {setProperty(table, "TIMESTAMP_FORMAT", "yyyy-MM-dd HH:mm:ss")});
    if (!type.empty() && type != "STRING" && hasFormat)
        throw refusal(fmt::format("TIMESTAMP_FORMAT is only for a STRING, and {} is {}.", name, type));
}

void checkFormat(const Table& table, const char* part, const std::vector<int>& columns, SourceRange head)
{
    const std::string property = asciiUpper(part) + "_FORMAT";
    const std::string format = asciiUpper(propertyOf(table, property));
    std::vector<SqlType> types;
    std::vector<std::string> described;
    for (const int index : columns) {
        const TableColumn& column = table.columns[index];
        types.push_back(column.type);
        described.emplace_back(trimmed(column.name + " " + shortened(nameOfType(column.type), 30)));
    }
    const std::string limit = formatLimit(format, types);
    if (!limit.empty())
        throw SqlError(std::string(part) + "-format-unsupported",
                       fmt::format("The {0} format of {1} is {2}, which {3}, but its {0} is ({4}).", part, table.name,
                                   format, limit, shortened(joined(described, ", "), 100)),
                       placeOf(table, {property.c_str(), "FORMAT"}, head), {setProperty(table, property, "JSON")});
}

void checkSource(const Table& source, const syntax::Create& written)
{
    const SourceRange name = written.name.back().range;
    const bool propertiesGiven = !written.properties.abbreviated;
    for (const syntax::ColumnDefinition& column : written.elements.columns) {
        if (isPseudoColumn(column.name.text))
            throw SqlError("reserved-column-name",
                           fmt::format("{} is the name of a pseudo-column, so no column can be declared with it.",
                                       column.name.text),
                           column.name.range);
    }
    const bool listsNoColumns = written.elements.columns.empty() && !written.elements.abbreviated;
    const bool registryKey = usesSchemaRegistry(keyFormatOf(source));
    if (propertiesGiven && listsNoColumns && !registryKey && !usesSchemaRegistry(valueFormatOf(source)))
        throw SqlError(
            "no-columns",
            fmt::format("{} needs a list of columns. Only AVRO, JSON_SR and PROTOBUF take theirs from Schema Registry.",
                        source.name),
            name);
    const bool declaresKey = !written.elements.constraints.empty() || written.elements.abbreviated;
    if (propertiesGiven && !isStream(source) && !declaresKey && !registryKey)
        throw SqlError("table-needs-primary-key", "A ksqlDB table needs a PRIMARY KEY column.", name);
    if (propertiesGiven && !written.properties.values.contains("KAFKA_TOPIC")) {
        Fix fix = setProperty(source, "KAFKA_TOPIC", asciiLower(source.name));
        if (written.properties.range.empty())
            fix.edits[0].text = ksqldbDialect()->spellings.tableOptions(source.name);
        throw SqlError("missing-property", fmt::format("{} needs a KAFKA_TOPIC to read.", source.name), name, {fix});
    }
    checkStorage(source, name);
}

}  // namespace

void checkStorage(const Table& table, SourceRange head)
{
    checkTimestamp(table, head);
    checkFormat(table, "key", table.primaryKey, head);
    checkFormat(table, "value", valueColumnsOf(table), head);
}

Diagnostics checkDeclarations(const BoundScript& script)
{
    Diagnostics problems;
    for (const syntax::Statement& statement : script.syntax->statements) {
        const auto* written = std::get_if<syntax::Create>(&statement.action);
        const std::optional<TableId> id =
            written ? script.catalog.find(written->name, statement.range.end) : std::nullopt;
        const auto refusesIt = [&statement](const Diagnostic& other) {
            return other.severity == Severity::Error && statement.range.encloses(other.range);
        };
        if (!id || statement.query || statement.broken || std::ranges::any_of(script.diagnostics, refusesIt)
            || script.catalog[*id].declaration != statement.range)
            continue;
        const Table& source = script.catalog[*id];
        try {
            checkSource(source, *written);
            if (valueFormatOf(source).empty() && !written->properties.abbreviated)
                problems.push_back(
                    {"missing-property",
                     Severity::Warning,
                     fmt::format("{} has no VALUE_FORMAT, so ksqlDB refuses it unless the server has a default.",
                                 source.name),
                     written->name.back().range,
                     {setProperty(source, "VALUE_FORMAT", "JSON")}});
        } catch (const SqlError& error) {
            problems.push_back(error.diagnostic());
        }
    }
    return problems;
}

}  // namespace joinlens::ksqldb
