#pragma once

#include "model/base/hidden_characters.h"
#include "model/ksqldb/replay.h"
#include "model/types/value_words.h"

#include <span>

namespace joinlens::ksqldb {

std::string keyWords(const Table& source, const Record& record);
/// "'north', 12", or "tombstone"
std::string valueWords(const Table& source, const Record& record);

/// Tells one query's replay in words.
class ReplayWords {
public:
    ReplayWords(const BoundQuery& query, const Catalog& catalog, const Plan& plan, const QueryReplay& replay)
        : m_query(query), m_catalog(catalog), m_plan(plan), m_replay(replay)
    {
    }

    /// "#3"
    static std::string number(int arrival) { return "#" + std::to_string(arrival + 1); }
    const Table& sourceOf(int arrival) const;
    std::string key(int arrival) const;
    /// What it meets its partners on. Nothing if it takes part in no join.
    std::optional<std::string> joinKey(int arrival) const;
    std::string value(int arrival) const;
    std::string key(const Output& output) const;
    std::string value(const Output& output) const;
    /// "#1 + #3", "#2 + none"
    static std::string parts(const Parts& parts);

    /// Why the record emitted what it did, or nothing: a sentence for each thing that a step did with it.
    std::vector<std::string> explain(int arrival) const;
    std::span<const Output> outputsOf(int arrival) const;

private:
    std::string sentence(const Note& note) const;

    const BoundQuery& m_query;
    const Catalog& m_catalog;
    const Plan& m_plan;
    const QueryReplay& m_replay;
};

/// Whether the time is meant as a date, and not as a count from 0.
bool isInstant(Millis time);
/// "250 ms", "12 s", "1 h 30 min", "2024-01-05 10:00:00"
std::string timeText(Millis time);

struct TimeUnit {
    Millis length = 0;
    std::string_view keyword;
    std::string_view symbol;
};
constexpr std::array<TimeUnit, 5> timeUnits{{{86'400'000, "DAY", "d"},
                                             {3'600'000, "HOUR", "h"},
                                             {60'000, "MINUTE", "min"},
                                             {1000, "SECOND", "s"},
                                             {1, "MILLISECOND", "ms"}}};
/// "90 MINUTES"
std::string spanText(Millis span);

}  // namespace joinlens::ksqldb
