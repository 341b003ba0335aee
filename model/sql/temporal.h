#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace joinlens {

/// Microseconds: a length of time, or an instant counted from 1970 in UTC.
using Micros = std::int64_t;
constexpr Micros microsPerSecond = 1'000'000;
constexpr Micros microsPerMinute = 60 * microsPerSecond;
constexpr Micros microsPerHour = 60 * microsPerMinute;
constexpr Micros microsPerDay = 24 * microsPerHour;

struct CivilTime {
    int year = 1970;
    int month = 1;
    int day = 1;
    Micros timeOfDay = 0;
};

/// Months have no fixed length, so they are kept apart.
struct Interval {
    std::int64_t months = 0;
    Micros micros = 0;
};

CivilTime civilTime(Micros instant);
/// Nothing for a day that the calendar lacks, or a year outside 1 to 9999.
std::optional<Micros> instantOf(const CivilTime& time);

/// ISO text: a date, with or without a time and a zone offset.
std::optional<Micros> parseInstant(std::string_view text);
std::optional<Micros> parseTimeOfDay(std::string_view text);
std::string formatDate(Micros instant);
std::string formatTimestamp(Micros instant);
std::string formatTimeOfDay(Micros time);

/// One "day", "MONTHS" and so on.
std::optional<Interval> unitInterval(std::string_view unit);
/// "1 year 2 days 03:00:00"
std::optional<Interval> parseInterval(std::string_view text);
std::string formatInterval(Interval interval);
/// Nothing if the result would span more than the calendar does.
std::optional<Interval> scaled(Interval interval, double factor);
/// A day past the end of the month becomes its last day.
std::optional<Micros> shifted(Micros instant, Interval interval);

}  // namespace joinlens
