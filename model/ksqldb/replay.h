#pragma once

#include "model/base/progress.h"
#include "model/ksqldb/events.h"
#include "model/ksqldb/lifecycle.h"
#include "model/ksqldb/plan.h"

namespace joinlens {
class Interpreter;
}

namespace joinlens::ksqldb {

struct QueryReplay;

/// An event, as one stream or table reads it.
struct Record {
    Row row;  // With the pseudo-columns.
    bool nullValue = false;
    Millis timestamp = 0;  // Negative if its TIMESTAMP column has none.
    std::optional<TimeWindow> window;
    std::size_t event = 0;
    bool direct = true;  // If not, a query made it in answer to that event.
    /// That query, and which of its outputs this is.
    std::pair<const QueryReplay*, std::size_t> madeBy = {};
};

/// A record that reached a query.
struct Arrival {
    std::size_t source = 0;  // Among the plan's.
    std::size_t index = 0;   // In that source's log.
    const Record* record = nullptr;
    std::optional<Value> joinKey = {};  // If that is not the record's key.
};

constexpr int absent = -1;
/// A joined row: for each source so far, an arrival or `absent`.
using Parts = std::vector<int>;

/// What one step did with a record.
enum class Outcome : std::uint8_t {
    NoTimestamp,
    NullValue,
    NullKey,
    NullKeyUnmatched,
    Flushed,
    Matched,
    EarlyUnmatched,
    ClosedUnmatched,
    Pending,
    Waiting,
    OutsideWindow,
    PartnerExpired,
    TableUpdated,
    TableDeleted,
    Found,
    FoundLater,
    NotFound,
    NotFoundKept,
    OtherSideKept,
    Tombstone,
    NothingToDelete,
    Refreshed,
    FailsFilter,
    FilterTombstone,
    NullGroup,
    Grouped,
    WindowClosed,
    HeldForFinal,
    FinalEmitted,
    FailsHaving,
    OverLimit,
    NullsBecomeDefaults,
};

struct Note {
    int arrival = 0;
    std::size_t step = 0;  // The number of steps, for what follows the joins.
    Outcome outcome{};
    std::int64_t number = 0;  // A count or a time, as the outcome needs.
    Millis own = 0;           // Beside a partner's time, that of the record itself.
};

/// A row in a join's store, from one arrival until another.
struct Stored {
    std::size_t step = 0;
    Side side{};
    Row key;
    Parts parts;
    Millis timestamp = 0;
    int from = 0;
    int until = INT_MAX;
    int pendingUntil = absent;  // Before this arrival it is waiting to be emitted unmatched.
};

struct Output {
    int arrival = 0;
    Row row;  // The result's columns. Of a tombstone, only the key's are set.
    bool tombstone = false;
    Millis timestamp = 0;
    std::optional<TimeWindow> window;
    Parts parts;
};

struct QueryReplay {
    Table result;  // Its topic, columns and key.
    std::vector<Arrival> arrivals;
    std::vector<Note> notes;  // These three are in order of arrival.
    std::vector<Stored> stored;
    std::vector<Output> outputs;
    std::vector<Parts> joined;  // The rows that passed WHERE; of a table, those that stand at the end.
};

struct Replay {
    std::vector<Event> events;
    std::map<TableId, std::deque<Record>> logs;
    std::map<const BoundStatement*, QueryReplay> queries;
    std::vector<std::pair<const QueryReplay*, std::size_t>> outputs;  // Of all queries, in order.
    std::vector<std::pair<std::size_t, std::string>> refused;  // Events that cannot be read, each with the cause.
    std::optional<Diagnostic> error;                           // What ended it early.
};

struct PlannedQuery {
    const BoundStatement* statement = nullptr;
    const Plan* plan = nullptr;
};

/// Pushes each event through all of the queries before it takes the next. Throws `Interrupted`.
/// The queries must be ones that ksqlDB accepts; one that cannot be run gets an error in `problems`.
std::shared_ptr<const Replay> replay(Interpreter& interpreter, const Catalog& catalog, const Lifecycle& lifecycle,
                                     const std::vector<PlannedQuery>& queries, std::vector<Event> events,
                                     std::size_t maxRows, Diagnostics& problems);

/// Which records of its log a source holds at the end: a stream's all, and a table's last for each key.
std::vector<std::size_t> finalContents(const Table& source, const std::deque<Record>& log);

/// Equal for keys that meet in a join.
std::string keyIdentity(const Row& key, const std::optional<TimeWindow>& window);
Row keyOf(const Table& source, const Row& row);

}  // namespace joinlens::ksqldb
