#include "model/ksqldb/event_edits.h"

#include "model/base/text.h"
#include "model/ksqldb/record_codec.h"
#include "model/ksqldb/replay_grids.h"
#include "model/ksqldb/script_events.h"
#include "model/types/json_values.h"

#include <QJsonObject>

namespace joinlens {

namespace {

using ksqldb::Event;
using ksqldb::EventOrigin;
using Kind = TableEdit::Kind;

[[noreturn]] void refuse(const std::string& why)
{
    throw SqlError("bad-record", why, {});
}

bool isInScript(const Event& event)
{
    return event.origin == EventOrigin::Insert || event.origin == EventOrigin::Comment;
}

void setField(Event& event, const std::string& field, const std::string& typed)
{
    if (field == "topic") {
        event.topic = trimmed(typed);
    } else if (field == "timestamp") {
        const Value parsed = parseNumber(typed).value_or(Value());
        const ValueView time = parsed.view();
        if (time.kind != ValueKind::Integer || time.integer < 0 || time.integer > ksqldb::latestTime)
            refuse("A timestamp is a whole number of milliseconds, from 0.");
        event.timestamp = time.integer;
    } else {
        const QJsonValue json = trimmed(typed).empty() || typed == "NULL" ? QJsonValue() : parseJson(typed);
        if (json.isUndefined() && typed.find_first_of("{[\"") != std::string::npos)
            refuse("This is not valid JSON. A value is written as {\"NAME\": \"text\", \"AMOUNT\": 5}.");
        (field == "key" ? event.key : event.value) = json.isUndefined() ? qs(typed) : json;
    }
}

// A second after the last record and like it, or else an empty one for the first source.
Event newEvent(const Report& report)
{
    const Catalog& catalog = report.script->catalog;
    if (catalog.size() == 0)
        refuse("Declare a stream or a table first.");
    Event event = report.replay->events.empty() ? Event{ksqldb::topicOf(catalog[TableId{}]), {}, QJsonObject()}
                                                : report.replay->events.back();
    event.timestamp += 1000;
    event.origin = EventOrigin::File;
    return event;
}

// At the end of the script every source is declared.
TextEdit appended(const Report& report, const std::vector<Event>& events)
{
    const std::string& script = *report.script->text;
    const std::vector<BoundStatement>& statements = report.script->statements;
    const bool open =
        !statements.empty() && afterStatement(script, statements.back().range) == statements.back().range.end;
    std::string text = std::string(script.ends_with('\n') ? "" : "\n") + (open ? ";\n" : "");
    for (const Event& event : events)
        text += ksqldb::eventSql(event, report.script->catalog) + "\n";
    return {{static_cast<int>(script.size()), static_cast<int>(script.size())}, text};
}

// A comment in place of an INSERT must not swallow the rest of its line.
TextEdit replaced(const Report& report, const Event& old, const Event* event)
{
    const std::string& script = *report.script->text;
    SourceRange range{old.range.begin,
                      old.origin == EventOrigin::Insert ? afterStatement(script, old.range) : old.range.end};
    if (const std::size_t next = script.find_first_not_of(" \t\r", range.end);
        old.origin == EventOrigin::Comment && next != std::string::npos)
        range.end = static_cast<int>(next) + 1;
    if (!event)
        return {range, ""};
    const Catalog& catalog = report.script->catalog;
    const bool declared = std::ranges::none_of(catalog.ids(), [&](TableId id) {
        return ksqldb::topicOf(catalog[id]) == event->topic && catalog[id].visibleFrom > range.begin;
    });
    return {range, ksqldb::eventSql(*event, declared ? catalog : Catalog()) + "\n"};
}

std::optional<TextEdit> rowtimeEdit(const Report& report, const Event& event, ksqldb::Millis timestamp)
{
    const auto statement = std::ranges::find(report.script->statements, event.range, &BoundStatement::range);
    for (std::size_t i = 0; event.inserted && i < event.inserted->cells.size(); ++i) {
        const Load& load = statement->load.value();
        if (report.script->catalog[load.table].columns[load.columns[i]].name == "ROWTIME")
            return TextEdit{event.inserted->cells[i].range, std::to_string(timestamp)};
    }
    return std::nullopt;
}

}  // namespace

EventChange eventChangeFor(const Report& report, const TableEdit& edit)
{
    constexpr std::size_t mostWritten = 2000;
    const std::vector<Event>& before = report.replay->events;
    const std::size_t other =
        edit.kind == Kind::MoveUp ? edit.row - 1 : edit.row + (edit.kind == Kind::MoveDown ? 1 : 0);
    if (edit.kind != Kind::AddRow && std::max(edit.row, other) >= before.size())
        return {};
    if (edit.kind != Kind::AddRow && before[std::min(edit.row, other)].origin == EventOrigin::DataFile)
        refuse("This record is a row of a data file, which JoinLens never writes.");
    Event changed = edit.kind == Kind::AddRow ? newEvent(report) : before[other];
    if (edit.kind == Kind::SetCell)
        setField(changed, edit.column, edit.typed);

    EventChange change;
    const auto outside = [](const Event& event) { return !isInScript(event) && event.origin != EventOrigin::DataFile; };
    if (edit.kind != Kind::AddRow && isInScript(before[edit.row]) && isInScript(before[other])) {
        const auto inPlace =
            edit.column == "timestamp" ? rowtimeEdit(report, before[other], changed.timestamp) : std::nullopt;
        change.edits = {
            inPlace ? *inPlace : replaced(report, before[edit.row], edit.kind == Kind::RemoveRow ? nullptr : &changed)};
        if (other != edit.row)
            change.edits.push_back(replaced(report, before[other], &before[edit.row]));
        return change;
    }
    const auto first = static_cast<std::size_t>(std::ranges::find_if(before, outside) - before.begin());
    if (before.size() - first > mostWritten)
        refuse("Editing writes the file's records into the script, and there are more than "
               + withThousands(mostWritten) + ".");
    std::vector<Event> written(before.begin() + static_cast<std::ptrdiff_t>(first), before.end());
    const auto put = [&](std::size_t index, const Event& event) {
        if (index >= first)
            written[index - first] = event;
        else
            change.edits.push_back(replaced(report, before[index], &event));
    };
    if (edit.kind == Kind::AddRow) {
        written.push_back(changed);
    } else if (edit.kind == Kind::RemoveRow) {
        written.erase(written.begin() + static_cast<std::ptrdiff_t>(edit.row - first));
    } else {
        put(other, before[edit.row]);
        put(edit.row, changed);
    }
    change.edits.push_back(appended(report, written));
    change.replacesFile = report.eventFile != nullptr;
    return change;
}

TableEdit retiming(const Report& report, const QueryReport& query, int arrival, ksqldb::Millis timestamp)
{
    const ksqldb::Record& record = *query.replay->arrivals[arrival].record;
    const Table& source = wordsOf(query).sourceOf(arrival);
    if (!record.direct)
        refuse("Another query made this record. Move the record that it came from.");
    const std::optional<int> column = record.nullValue ? std::nullopt : ksqldb::timestampColumn(source);
    if (!column)
        return {Kind::SetCell, {}, record.event, "timestamp", std::to_string(timestamp)};
    if (source.columns[*column].type == TypeKind::Text || contains(source.primaryKey, *column))
        refuse("This record's time is its column " + source.columns[*column].name
               + ". Edit that in the list of records.");
    const QString name = qs(source.columns[*column].name);
    const QJsonValue& written = report.replay->events[record.event].value;
    QJsonObject value =
        written.isObject() ? written.toObject() : ksqldb::RecordCodec(source).value(record.row).toObject();
    for (const QString& spelling : value.keys().filter(name, Qt::CaseInsensitive)) {
        if (spelling.size() == name.size())
            value.remove(spelling);
    }
    value[name] = static_cast<qint64>(timestamp);
    return {Kind::SetCell, {}, record.event, "value", jsonText(value)};
}

}  // namespace joinlens
