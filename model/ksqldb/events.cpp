#include "model/ksqldb/events.h"

#include "model/base/progress.h"
#include "model/ksqldb/record_codec.h"
#include "model/types/json_values.h"

#include <QJsonArray>
#include <QJsonObject>

#include <fmt/core.h>

namespace joinlens::ksqldb {

namespace {

Millis timeIn(const QJsonObject& object, const QString& name)
{
    const QJsonValue json = fieldOf(object, name);
    const Millis time = json.toInteger(-1);
    if (time < 0 || time > latestTime)
        throw BadRecord(
            fmt::format("its {} must be a whole number of milliseconds, and not negative", name.toStdString()));
    return time;
}

bool isMissing(const QJsonValue& json)
{
    return json.isNull() || json.isUndefined();
}

}  // namespace

Event eventFromJson(const QJsonValue& json)
{
    if (!json.isObject())
        throw BadRecord("it must be a JSON object with a topic, a key, a value and a timestamp");
    static const std::array<QString, 5> names{"topic", "key", "value", "timestamp", "window"};
    const QJsonObject object = json.toObject();
    const auto& [topic, key, value, timestamp, window] = names;
    Event event{stringOf(fieldOf(object, topic)), fieldOf(object, key), fieldOf(object, value)};
    if (event.topic.empty())
        throw BadRecord("it has no topic");
    if (event.value.isUndefined())
        throw BadRecord("it has no value; a tombstone has the value null");
    if (event.key.isUndefined())
        event.key = {};
    if (!isMissing(fieldOf(object, timestamp)))
        event.timestamp = timeIn(object, timestamp);
    if (const QJsonValue bounds = fieldOf(object, window); !isMissing(bounds)) {
        const QJsonObject fields = bounds.toObject();
        event.window = {timeIn(fields, "start"), timeIn(fields, "end"),
                        fieldOf(fields, "type").toString().toLower() == "session"};
    }
    return event;
}

std::string eventJson(const Event& event)
{
    const std::string window =
        !event.window ? ""
                      : fmt::format(R"(, "window": {{"start": {}, "end": {}, "type": "{}"}})", event.window->start,
                                    event.window->end, event.window->session ? "session" : "time");
    return fmt::format(R"({{"topic": {}, "key": {}, "value": {}, "timestamp": {}{}}})", jsonText(qs(event.topic)),
                       jsonText(event.key), jsonText(event.value), event.timestamp, window);
}

EventFile eventsFromJson(std::string_view text, const std::string& path)
{
    const QJsonValue whole = parseJsonFile(text, path);
    const QJsonValue inputs = whole.isArray() ? whole : fieldOf(whole.toObject(), "inputs");
    if (!inputs.isArray())
        throw FileError(path, R"(it must hold {"inputs": [...]}, a list of records)");
    EventFile file{path, {}};
    const QJsonArray records = inputs.toArray();
    file.events.reserve(records.size());
    try {
        for (const QJsonValue record : records) {
            const Event& event = file.events.emplace_back(eventFromJson(record));
            file.shapes[event.topic].widenFor(event.key, event.value);
        }
    } catch (const BadRecord& error) {
        throw FileError(path, fmt::format("record {}: {}", file.events.size() + 1, error.what()));
    }
    return file;
}

}  // namespace joinlens::ksqldb
