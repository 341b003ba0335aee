#include "model/evaluate/sql_functions.h"
#include "model/sql/temporal.h"
#include "model/sql/text.h"

#include <QDateTime>
#include <QLocale>

namespace joinlens {

namespace {

Value timestampValue(std::optional<Micros> instant)
{
    return instant ? Value::ofText(formatTimestamp(*instant)) : Value();
}

Value intervalValue(std::optional<Interval> interval)
{
    return interval ? Value::ofText(formatInterval(*interval)) : Value();
}

QDate dateOf(Micros instant)
{
    const CivilTime time = civilTime(instant);
    return {time.year, time.month, time.day};
}

Micros lengthOf(Interval interval)
{
    return interval.months * 30 * microsPerDay + interval.micros;
}

[[noreturn]] void unknownUnit(std::string_view unit)
{
    throw std::invalid_argument("'" + std::string(unit) + "' is not a unit of time");
}

Interval unitNamed(ValueView name)
{
    if (const auto unit = unitInterval(name.bytes))
        return *unit;
    unknownUnit(name.bytes);
}

std::optional<std::int64_t> clockField(std::string_view field, Micros time)
{
    if (field == "hour")
        return time / microsPerHour % 24;
    if (field == "minute")
        return time / microsPerMinute % 60;
    return field == "second" ? std::optional(time / microsPerSecond % 60) : std::nullopt;
}

std::int64_t instantField(std::string_view field, Micros instant)
{
    const CivilTime time = civilTime(instant);
    if (field == "year" || field == "month" || field == "quarter")
        return field == "year" ? time.year : (field == "month" ? time.month : (time.month + 2) / 3);
    if (field == "day")
        return time.day;
    if (field == "epoch")
        return instant / microsPerSecond;
    const QDate date = dateOf(instant);
    if (field == "dow" || field == "isodow")
        return field == "dow" ? date.dayOfWeek() % 7 : date.dayOfWeek();
    if (field == "doy" || field == "week")
        return field == "doy" ? date.dayOfYear() : date.weekNumber();
    if (const auto value = clockField(field, time.timeOfDay))
        return *value;
    unknownUnit(field);
}

Value extract(std::string_view field, ValueView value)
{
    if (const auto instant = parseInstant(value.bytes))
        return Value::ofInteger(instantField(field, *instant));
    const auto interval = parseInterval(value.bytes);
    if (!interval)
        return {};
    if (field == "year" || field == "month")
        return Value::ofInteger(field == "year" ? interval->months / 12 : interval->months % 12);
    if (field == "day" || field == "epoch")
        return Value::ofInteger(field == "day" ? interval->micros / microsPerDay
                                               : lengthOf(*interval) / microsPerSecond);
    const auto clock = clockField(field, interval->micros);
    return clock ? Value::ofInteger(*clock) : Value();
}

std::optional<Micros> truncated(Interval unit, Micros instant)
{
    const CivilTime time = civilTime(instant);
    if (unit.months > 0)
        return instantOf({time.year, time.month - (time.month - 1) % static_cast<int>(unit.months), 1});
    const Micros midnight = instant - time.timeOfDay;
    if (unit.micros > microsPerDay)
        return midnight - (dateOf(instant).dayOfWeek() - 1) * microsPerDay;
    return midnight + time.timeOfDay / unit.micros * unit.micros;
}

template <bool Up>
Value roundedInstant(Arguments a)
{
    const Interval unit = unitNamed(a[0]);
    const auto instant = parseInstant(a[1].bytes);
    const auto floor = instant ? truncated(unit, *instant) : std::nullopt;
    return timestampValue(Up && floor && floor != instant ? shifted(*floor, unit) : floor);
}

// Whole units that have passed.
Value elapsed(Interval unit, std::optional<Micros> from, std::optional<Micros> to)
{
    if (!from || !to)
        return {};
    if (unit.months == 0)
        return Value::ofInteger((*to - *from) / unit.micros);
    const CivilTime a = civilTime(std::min(*from, *to));
    const CivilTime b = civilTime(std::max(*from, *to));
    const bool partial = std::pair(b.day, b.timeOfDay) < std::pair(a.day, a.timeOfDay);
    const std::int64_t months = (b.year - a.year) * 12 + b.month - a.month - (partial ? 1 : 0);
    return Value::ofInteger((*to < *from ? -months : months) / unit.months);
}

// DATEDIFF(end, start) in days, or DATEDIFF(unit, start, end) in boundaries crossed.
Value datediff(Arguments a)
{
    const bool inDays = a.size() == 2;
    const Interval unit = inDays ? Interval{0, microsPerDay} : unitNamed(a[0]);
    const auto start = parseInstant(a[1].bytes);
    const auto end = parseInstant(a[inDays ? 0 : 2].bytes);
    return start && end ? elapsed(unit, truncated(unit, *start), truncated(unit, *end)) : Value();
}

// An instant or an interval, plus `sign` times an interval or a number of days.
Value shift(Arguments a)
{
    const auto amount = a[1].isNumber() ? scaled({0, microsPerDay}, a[1].number()) : parseInterval(a[1].bytes);
    if (!amount)
        return {};
    const Interval by{amount->months * a[2].integer, amount->micros * a[2].integer};
    if (const auto instant = parseInstant(a[0].bytes))
        return timestampValue(shifted(*instant, by));
    const auto interval = parseInterval(a[0].bytes);
    return interval ? intervalValue(Interval{interval->months + by.months, interval->micros + by.micros}) : Value();
}

// PostgreSQL's pattern, as Qt's.
QString qtPattern(std::string_view pattern)
{
    static const std::vector<std::pair<std::string_view, const char*>> fields = {
        {"YYYY", "yyyy"}, {"HH24", "HH"}, {"Month", "MMMM"}, {"Mon", "MMM"}, {"YY", "yy"},
        {"MM", "MM"},     {"DD", "dd"},   {"MI", "mm"},      {"SS", "ss"},
    };
    QString result;
    while (!pattern.empty()) {
        const auto field = std::ranges::find_if(
            fields, [&](const auto& f) { return equalsIgnoringCase(pattern.substr(0, f.first.size()), f.first); });
        if (field == fields.end() && std::string_view(" -/:.,").find(pattern[0]) == std::string_view::npos)
            throw std::invalid_argument(
                "a date pattern may hold only YYYY, YY, Month, Mon, MM, DD, HH24, MI, SS and punctuation");
        result += field == fields.end() ? QString(pattern[0]) : QString(field->second);
        pattern.remove_prefix(field == fields.end() ? 1 : field->first.size());
    }
    return result;
}

Value toChar(Arguments a)
{
    const QString pattern = qtPattern(a[1].bytes);
    const auto instant = parseInstant(a[0].bytes);
    if (!instant)
        return {};
    return Value::ofText(
        QLocale::c().toString(QDateTime::fromMSecsSinceEpoch(*instant / 1000, Qt::UTC), pattern).toStdString());
}

Value toDate(Arguments a)
{
    std::optional<Micros> instant = parseInstant(a[0].bytes);
    if (a.size() > 1) {
        const QDate date = QLocale::c().toDate(QString::fromStdString(plainText(a[0])), qtPattern(a[1].bytes));
        instant = instantOf({date.year(), date.month(), date.day()});
    }
    return instant ? Value::ofText(formatDate(*instant)) : Value();
}

}  // namespace

void defineDateFunctions(const Connection& connection)
{
    defineStrict(connection, "jl_extract", [](Arguments a) { return extract(asciiLower(a[0].bytes), a[1]); });
    defineStrict(connection, "jl_year", [](Arguments a) { return extract("year", a[0]); });
    defineStrict(connection, "jl_quarter", [](Arguments a) { return extract("quarter", a[0]); });
    defineStrict(connection, "jl_month", [](Arguments a) { return extract("month", a[0]); });
    defineStrict(connection, "jl_week", [](Arguments a) { return extract("week", a[0]); });
    defineStrict(connection, "jl_day", [](Arguments a) { return extract("day", a[0]); });
    defineStrict(connection, "jl_doy", [](Arguments a) { return extract("doy", a[0]); });
    defineStrict(connection, "jl_hour", [](Arguments a) { return extract("hour", a[0]); });
    defineStrict(connection, "jl_minute", [](Arguments a) { return extract("minute", a[0]); });
    defineStrict(connection, "jl_second", [](Arguments a) { return extract("second", a[0]); });
    defineStrict(connection, "jl_date_trunc", roundedInstant<false>);
    defineStrict(connection, "jl_date_ceil", roundedInstant<true>);
    defineStrict(connection, "jl_datediff", datediff);
    defineStrict(connection, "jl_shift", shift);
    defineStrict(connection, "jl_to_char", toChar);
    defineStrict(connection, "jl_to_date", toDate);
    defineStrict(connection, "jl_timestampdiff", [](Arguments a) {
        return elapsed(unitNamed(a[0]), parseInstant(a[1].bytes), parseInstant(a[2].bytes));
    });
    defineStrict(connection, "jl_timestampadd", [](Arguments a) {
        const auto by = scaled(unitNamed(a[0]), numberOf(a[1]));
        const auto instant = parseInstant(a[2].bytes);
        return timestampValue(by && instant ? shifted(*instant, *by) : std::nullopt);
    });
    defineStrict(connection, "jl_between", [](Arguments a) {
        const auto later = parseInstant(a[0].bytes);
        const auto earlier = parseInstant(a[1].bytes);
        return later && earlier ? intervalValue(Interval{0, *later - *earlier}) : Value();
    });
    defineStrict(connection, "jl_scale", [](Arguments a) {
        const auto interval = parseInterval(a[0].bytes);
        return intervalValue(interval ? scaled(*interval, numberOf(a[1])) : std::nullopt);
    });
    defineStrict(connection, "jl_duration", [](Arguments a) {
        const auto interval = parseInterval(a[0].bytes);
        return interval ? Value::ofInteger(lengthOf(*interval)) : Value(a[0]);
    });
    defineStrict(connection, "jl_interval", [](Arguments a) { return intervalValue(scaled({0, 1}, numberOf(a[0]))); });
    defineStrict(connection, "jl_make_date", [](Arguments a) {
        const auto part = [a](std::size_t i) { return static_cast<int>(integerOf(a[i])); };
        const auto instant = instantOf({part(0), part(1), part(2)});
        return instant ? Value::ofText(formatDate(*instant)) : Value();
    });
}

}  // namespace joinlens
