#include "model/types/temporal.h"

#include "model/base/text.h"

#include <fmt/core.h>

#include <array>
#include <chrono>

namespace joinlens {
namespace {

namespace calendar = std::chrono;

Micros systemInstant()
{
    return calendar::duration_cast<calendar::microseconds>(calendar::system_clock::now().time_since_epoch()).count();
}

thread_local Micros clockReading = systemInstant();

}  // namespace

CivilTime civilTime(Micros instant)
{
    const auto days = calendar::floor<calendar::days>(calendar::microseconds(instant));
    const calendar::year_month_day date{calendar::sys_days(days)};
    return {static_cast<int>(date.year()), static_cast<int>(static_cast<unsigned>(date.month())),
            static_cast<int>(static_cast<unsigned>(date.day())), instant - days.count() * microsPerDay};
}

std::optional<Micros> instantOf(const CivilTime& time)
{
    if (time.year < 1 || time.year > 9999 || time.month < 1 || time.month > 12 || time.day < 1 || time.day > 31)
        return std::nullopt;
    const auto date = calendar::year(time.year) / time.month / time.day;
    if (!date.ok())
        return std::nullopt;
    return calendar::sys_days(date).time_since_epoch().count() * microsPerDay + time.timeOfDay;
}

Micros withinCalendar(Micros instant)
{
    constexpr Micros first = -719'162 * microsPerDay;
    constexpr Micros end = 2'932'897 * microsPerDay;
    if (isFinite(instant) && (instant < first || instant >= end))
        throw ValueError("a date is outside the years 1 to 9999");
    return instant;
}

Micros startOfDay(Micros instant)
{
    return isFinite(instant) ? instant - (instant % microsPerDay + microsPerDay) % microsPerDay : instant;
}

int daysInMonth(int year, int month)
{
    return static_cast<int>(static_cast<unsigned>((calendar::year(year) / month / calendar::last).day()));
}

int dayOfWeek(Micros instant)
{
    const calendar::sys_days day{calendar::days(startOfDay(instant) / microsPerDay)};
    return static_cast<int>(calendar::weekday(day).iso_encoding());
}

std::string_view monthName(int month)
{
    constexpr std::array<std::string_view, 12> names = {"January",   "February", "March",    "April",
                                                        "May",       "June",     "July",     "August",
                                                        "September", "October",  "November", "December"};
    return names.at(month - 1);
}

std::optional<int> monthNamed(std::string_view word)
{
    for (int month = 1; word.size() >= 3 && month <= 12; ++month) {
        if (equalsIgnoringCase(monthName(month).substr(0, word.size()), word))
            return month;
    }
    return std::nullopt;
}

std::string formatDate(Micros instant)
{
    if (!isFinite(instant))
        return instant > 0 ? "infinity" : "-infinity";
    const CivilTime time = civilTime(instant);
    return fmt::format("{:04}-{:02}-{:02}", time.year, time.month, time.day);
}

std::string formatTimeOfDay(Micros time)
{
    std::string text = fmt::format("{:02}:{:02}:{:02}", time / microsPerHour, time / microsPerMinute % 60,
                                   time / microsPerSecond % 60);
    if (time % microsPerSecond != 0) {
        text += fmt::format(".{:06}", time % microsPerSecond);
        text.erase(text.find_last_not_of('0') + 1);
    }
    return text;
}

std::string formatTimestamp(Micros instant)
{
    if (!isFinite(instant))
        return formatDate(instant);
    return formatDate(instant) + " " + formatTimeOfDay(instant - startOfDay(instant));
}

Micros currentInstant()
{
    return clockReading;
}

void startClock()
{
    clockReading = systemInstant();
}

void setClock(Micros instant)
{
    clockReading = instant;
}

}  // namespace joinlens
