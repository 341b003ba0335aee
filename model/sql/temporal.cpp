#include "model/sql/temporal.h"

#include "model/sql/text.h"
#include "model/sql/value.h"

#include <fmt/core.h>

#include <chrono>
#include <cmath>

namespace joinlens {

namespace {

namespace calendar = std::chrono;

std::optional<int> takeDigits(std::string_view& text, std::size_t fewest, std::size_t most)
{
    std::size_t count = 0;
    int number = 0;
    for (; count < most && count < text.size() && isDigit(text[count]); ++count)
        number = number * 10 + (text[count] - '0');
    text.remove_prefix(count);
    return count >= fewest ? std::optional(number) : std::nullopt;
}

bool take(std::string_view& text, char c)
{
    const bool found = text.starts_with(c);
    text.remove_prefix(found ? 1 : 0);
    return found;
}

std::optional<Micros> takeClock(std::string_view& text, int mostHours)
{
    const auto hours = takeDigits(text, 1, 6);
    const auto minutes = hours && take(text, ':') ? takeDigits(text, 2, 2) : std::nullopt;
    const auto seconds = minutes && take(text, ':') ? takeDigits(text, 2, 2) : 0;
    if (!minutes || !seconds || *hours > mostHours || *minutes > 59 || *seconds > 59)
        return std::nullopt;
    Micros time = *hours * microsPerHour + *minutes * microsPerMinute + *seconds * microsPerSecond;
    if (take(text, '.')) {
        for (Micros place = microsPerSecond / 10; !text.empty() && isDigit(text[0]); place /= 10)
            time += place * takeDigits(text, 1, 1).value_or(0);
    }
    return time;
}

std::optional<Micros> zoneOffset(std::string_view text)
{
    text = trimmed(text);
    if (text.empty() || text == "Z" || text == "UTC")
        return 0;
    const int sign = text[0] == '-' ? -1 : 1;
    const auto hours = take(text, '+') || take(text, '-') ? takeDigits(text, 2, 2) : std::nullopt;
    take(text, ':');
    const auto minutes = text.empty() ? 0 : takeDigits(text, 2, 2);
    if (!hours || !minutes || !text.empty())
        return std::nullopt;
    return sign * (*hours * microsPerHour + *minutes * microsPerMinute);
}

std::string_view takeWhile(std::string_view& text, std::string_view characters)
{
    text = trimmed(text);
    const std::string_view run = text.substr(0, text.find_first_not_of(characters));
    text.remove_prefix(run.size());
    return run;
}

std::optional<Interval> takeIntervalPart(std::string_view& text)
{
    std::string_view amount = takeWhile(text, "+-.:0123456789");
    if (amount.find(':') != std::string_view::npos) {
        const int sign = take(amount, '-') ? -1 : 1;
        const auto clock = takeClock(amount, 999'999);
        return clock && amount.empty() ? std::optional(Interval{0, sign * *clock}) : std::nullopt;
    }
    const auto number = parseNumber(amount);
    const auto unit = unitInterval(takeWhile(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"));
    return number && unit ? scaled(*unit, number->number()) : std::nullopt;
}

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

std::optional<Micros> parseInstant(std::string_view text)
{
    text = trimmed(text);
    const auto year = takeDigits(text, 4, 4);
    const auto month = year && take(text, '-') ? takeDigits(text, 1, 2) : std::nullopt;
    const auto day = month && take(text, '-') ? takeDigits(text, 1, 2) : std::nullopt;
    if (!day)
        return std::nullopt;
    const auto time = take(text, ' ') || take(text, 'T') ? takeClock(text, 23) : 0;
    const auto offset = zoneOffset(text);
    if (!time || !offset)
        return std::nullopt;
    return instantOf({*year, *month, *day, *time - *offset});
}

std::optional<Micros> parseTimeOfDay(std::string_view text)
{
    text = trimmed(text);
    const auto time = takeClock(text, 23);
    return text.empty() ? time : std::nullopt;
}

std::string formatDate(Micros instant)
{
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
    return formatDate(instant) + " " + formatTimeOfDay(civilTime(instant).timeOfDay);
}

std::optional<Interval> unitInterval(std::string_view unit)
{
    static const std::vector<std::pair<std::string_view, Interval>> units = {
        {"year", {12, 0}},
        {"quarter", {3, 0}},
        {"month", {1, 0}},
        {"mon", {1, 0}},
        {"week", {0, 7 * microsPerDay}},
        {"day", {0, microsPerDay}},
        {"hour", {0, microsPerHour}},
        {"minute", {0, microsPerMinute}},
        {"min", {0, microsPerMinute}},
        {"second", {0, microsPerSecond}},
        {"sec", {0, microsPerSecond}},
        {"millisecond", {0, 1000}},
        {"microsecond", {0, 1}},
    };
    if (unit.ends_with('s') || unit.ends_with('S'))
        unit.remove_suffix(1);
    for (const auto& [name, interval] : units) {
        if (equalsIgnoringCase(name, unit))
            return interval;
    }
    return std::nullopt;
}

std::optional<Interval> parseInterval(std::string_view text)
{
    std::optional<Interval> total = Interval{};
    do {
        const auto part = takeIntervalPart(text);
        if (!part)
            return std::nullopt;
        total = scaled({total->months + part->months, total->micros + part->micros}, 1);
    } while (total && !trimmed(text).empty());
    return total;
}

std::string formatInterval(Interval interval)
{
    std::vector<std::string> parts;
    const auto add = [&parts](std::int64_t amount, std::string_view unit) {
        if (amount != 0)
            parts.push_back(fmt::format("{} {}{}", amount, unit, amount == 1 ? "" : "s"));
    };
    add(interval.months / 12, "year");
    add(interval.months % 12, "mon");
    add(interval.micros / microsPerDay, "day");
    if (const Micros time = interval.micros % microsPerDay; time != 0 || parts.empty())
        parts.push_back((time < 0 ? "-" : "") + formatTimeOfDay(std::abs(time)));
    return joined(parts, " ");
}

std::optional<Interval> scaled(Interval interval, double factor)
{
    constexpr double mostMonths = 120'000;
    constexpr double microsPerMonth = 30.0 * microsPerDay;
    const double months = static_cast<double>(interval.months) * factor;
    const double micros = static_cast<double>(interval.micros) * factor + std::fmod(months, 1) * microsPerMonth;
    if (!(std::abs(months) <= mostMonths && std::abs(micros) <= mostMonths * microsPerMonth))
        return std::nullopt;
    return Interval{static_cast<std::int64_t>(months), std::llround(micros)};
}

std::optional<Micros> shifted(Micros instant, Interval interval)
{
    CivilTime time = civilTime(instant);
    const std::int64_t month = std::int64_t{time.year} * 12 + time.month - 1 + interval.months;
    time.year = static_cast<int>(month / 12);
    time.month = static_cast<int>(month % 12) + 1;
    while (time.day > 28 && !instantOf(time))
        --time.day;
    const auto moved = instantOf(time);
    return moved ? instantOf(civilTime(*moved + interval.micros)) : std::nullopt;
}

}  // namespace joinlens
