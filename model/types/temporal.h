#pragma once

#include "model/types/value.h"

#include <limits>

namespace joinlens {

/// Microseconds: a length of time, or an instant counted from 1970 in UTC.
using Micros = std::int64_t;
constexpr Micros microsPerSecond = 1'000'000;
constexpr Micros microsPerMinute = 60 * microsPerSecond;
constexpr Micros microsPerHour = 60 * microsPerMinute;
constexpr Micros microsPerDay = 24 * microsPerHour;
/// `infinity`; its negation is `-infinity`.
constexpr Micros endOfTime = std::numeric_limits<Micros>::max();

inline bool isFinite(Micros instant)
{
    return instant != endOfTime && instant != -endOfTime;
}

struct CivilTime {
    int year = 1970;
    int month = 1;
    int day = 1;
    Micros timeOfDay = 0;
};

CivilTime civilTime(Micros instant);
/// Nothing for a day that the calendar lacks, or a year outside 1 to 9999.
std::optional<Micros> instantOf(const CivilTime& time);
/// The instant itself. Throws `ValueError` if it is finite and outside those years.
Micros withinCalendar(Micros instant);
Micros startOfDay(Micros instant);
int daysInMonth(int year, int month);
/// From Monday, 1, to Sunday, 7.
int dayOfWeek(Micros instant);
/// The English name, such as "January".
std::string_view monthName(int month);
/// By its first three or more letters.
std::optional<int> monthNamed(std::string_view word);

// The texts of instants sort as the instants do, infinities included.
std::string formatDate(Micros instant);
std::string formatTimestamp(Micros instant);
std::string formatTimeOfDay(Micros time);

/// ISO text: a date, with or without a time and a zone offset.
std::optional<Micros> parseInstant(std::string_view text);
std::optional<Micros> parseTimeOfDay(std::string_view text);

/// A date or a timestamp as a script may spell it.
struct SpelledInstant {
    Micros local = 0;
    std::optional<Micros> zoneOffset = {};
    /// It is `today` or the like, or the order of its day and month is the server's to say.
    bool dependsOnSession = false;
};
/// ISO, 20240131, 2024/01/31, 1/31/2024, Jan 31 2024, 31-Jan-2024, infinity, epoch, today and so on; with or without
/// a time and a zone.
std::optional<SpelledInstant> readSpelledInstant(std::string_view text);

/// What `now()` gives on this thread. It stands still between calls of `startClock`, so that all steps of a query
/// agree.
Micros currentInstant();
void startClock();
/// For later work on a query that ran at that instant.
void setClock(Micros instant);

}  // namespace joinlens
