#include "model/ksqldb/script_events.h"

#include "model/backends/memory/interpreter.h"
#include "model/base/text.h"
#include "model/ksqldb/plan.h"
#include "model/ksqldb/record_codec.h"
#include "model/ksqldb/row_events.h"
#include "model/query/table_sql.h"
#include "model/sql/lexer.h"
#include "model/types/json_values.h"

#include <QJsonObject>
#include <fmt/core.h>

namespace joinlens::ksqldb {

namespace {

std::string typeWords(const TableColumn& column)
{
    return column.declaredType.empty() ? "taken to be " + typeName(column.type) : column.declaredType;
}

Row insertedRow(Interpreter& interpreter, const BoundStatement& statement, const Table& source,
                const InsertedRow& written)
{
    Row row(source.columns.size());
    for (std::size_t i = 0; i < written.cells.size(); ++i) {
        const InsertedCell& cell = written.cells[i];
        const int index = statement.load->columns[i];
        const TableColumn& column = source.columns[index];
        Value value;
        if (const auto* id = std::get_if<ExprId>(&cell.content))
            value = interpreter.constant(*statement.query, *id);
        else if (const auto* literal = std::get_if<Value>(&cell.content))
            value = *literal;
        const bool sinceEpoch = value.view().isNumber() && (isInstant(column.type) || column.type == TypeKind::Time);
        const std::optional<Value> stored =
            sinceEpoch ? timeFromEpoch(column.type, value.view()) : convertTo(column.type, value.view());
        if (!stored || (column.pseudo && stored->view().integer < 0))
            throw SqlError("bad-value",
                           fmt::format("{} does not fit {}, which is {}.", shortened(sqlLiteral(value.view()), 40),
                                       column.name, column.pseudo ? "a count from 0" : typeWords(column)),
                           cell.range);
        row[index] = *stored;
    }
    for (const int key : source.primaryKey) {
        if (!isStream(source) && !contains(statement.load->columns, key))
            throw SqlError("bad-value",
                           fmt::format("An INSERT into a table must list its key, {}.", source.columns[key].name),
                           written.range);
    }
    return row;
}

}  // namespace

std::vector<Event> commentEvents(std::string_view script, Diagnostics& problems)
{
    std::vector<Event> events;
    for (const Token& comment : commentsStarting(script, ksqldbDialect(), recordComment)) {
        try {
            const QJsonValue json = parseJson(comment.text.substr(recordComment.size()));
            if (json.isUndefined())
                throw BadRecord("it is not valid JSON");
            Event& event = events.emplace_back(eventFromJson(json));
            event.origin = EventOrigin::Comment;
            event.range = comment.range;
        } catch (const BadRecord& error) {
            problems.push_back({"bad-record", Severity::Error,
                                fmt::format("This record is left out: {}.", error.what()), comment.range});
        }
    }
    return events;
}

std::vector<Event> scriptEvents(Interpreter& interpreter, const BoundScript& script, Diagnostics& problems)
{
    std::vector<Event> events;
    std::map<TableId, RecordCodec> codecs;
    for (const BoundStatement& statement : script.statements) {
        if (!statement.load || statement.holdsSelect || statement.broken)
            continue;
        const Table& source = script.catalog[statement.load->table];
        if (clausesOf(source).readOnly)
            continue;
        const bool timed = contains(statement.load->columns, source.findExactColumn("ROWTIME").value_or(-1));
        const RecordCodec& codec = codecs.try_emplace(statement.load->table, source).first->second;
        for (const InsertedRow& written : statement.load->rows) {
            interpreter.progress().tick(events.size() * 16);
            try {
                Event& event = events.emplace_back(
                    eventOf(source, codec, insertedRow(interpreter, statement, source, written), EventOrigin::Insert));
                event.range = statement.range;
                event.inserted = &written;
                event.timed = timed;
            } catch (const SqlError& error) {
                problems.push_back(error.diagnostic());
            }
        }
    }
    append(events, commentEvents(*script.text, problems));
    std::ranges::stable_sort(events, {}, [](const Event& event) { return event.range.begin; });
    return events;
}

std::string eventSql(const Event& event, const Catalog& catalog)
{
    const std::string comment = std::string(recordComment) + " " + eventJson(event);
    const std::vector<TableId> ids = catalog.ids();
    const auto reads = [&](TableId id) { return topicOf(catalog[id]) == event.topic; };
    if (std::ranges::count_if(ids, reads) != 1 || event.value.isNull() || event.window)
        return comment;
    const Table& source = catalog[*std::ranges::find_if(ids, reads)];
    std::vector<std::string> names{"ROWTIME"};
    std::vector<std::string> values{std::to_string(event.timestamp)};
    try {
        const RecordCodec codec(source);
        const Row row = codec.decode(event);
        // Fields that the source does not declare would be lost.
        if (source.origin != TableOrigin::Script || clausesOf(source).readOnly
            || event.value.toObject().size() > codec.value(row).toObject().size())
            return comment;
        for (std::size_t i = 0; i < row.size(); ++i) {
            if (source.columns[i].pseudo)
                continue;
            if (isStructured(source.columns[i].type) && !row[i].isNull())
                return comment;
            names.push_back(spellName(source.columns[i].name, ksqldbDialect()));
            values.push_back(cellSql(row[i], source.columns[i].type));
        }
    } catch (const BadRecord&) {
        return comment;
    }
    return fmt::format("INSERT INTO {} ({}) VALUES ({});", spellName(source.name, ksqldbDialect()), joined(names, ", "),
                       joined(values, ", "));
}

}  // namespace joinlens::ksqldb
