#pragma once

#include "model/base/source.h"
#include "model/ksqldb/record_shapes.h"

#include <QJsonValue>

#include <memory>
#include <optional>

namespace joinlens {
struct InsertedRow;
}

namespace joinlens::ksqldb {

/// Times are milliseconds since 1970.
using Millis = std::int64_t;
/// Far enough from the ends of the range that adding any window to it is safe.
constexpr Millis latestTime = Millis{1} << 60;

struct TimeWindow {
    Millis start = 0;
    Millis end = 0;
    bool session = false;
};

enum class EventOrigin { Insert, Comment, File, DataFile, Generated };

/// A record on a topic, as ksqlDB's test runner writes it.
struct Event {
    std::string topic;
    QJsonValue key = {};
    QJsonValue value = {};
    Millis timestamp = 0;
    std::optional<TimeWindow> window = {};

    EventOrigin origin = EventOrigin::File;
    SourceRange range = {};  // Of its INSERT or comment.
    const InsertedRow* inserted = nullptr;
    bool timed = true;  // If not, it is an INSERT without ROWTIME, to which a server would give the time of day.

    bool isInScript() const { return origin == EventOrigin::Insert || origin == EventOrigin::Comment; }
};

struct EventFile {
    std::string path;
    std::vector<Event> events;
    RecordShapes shapes = {};
};

/// Why one record cannot be read. Whoever catches it knows which record that is.
class BadRecord : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Throws `BadRecord`.
Event eventFromJson(const QJsonValue& json);
/// On one line.
std::string eventJson(const Event& event);
/// The test runner's `input.json`. Throws `FileError`, with the record's number.
EventFile eventsFromJson(std::string_view text, const std::string& path);

/// The comment that holds a record which INSERT cannot write, such as a tombstone.
constexpr std::string_view recordComment = "-- record:";

}  // namespace joinlens::ksqldb
