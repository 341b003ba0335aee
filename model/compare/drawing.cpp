#include "model/compare/drawing.h"

#include "model/base/text.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace joinlens {

namespace {

// Values at which queries that look alike tend to part.
Value unusualValue(const SqlType& type, unsigned choice)
{
    constexpr std::array<std::string_view, 4> texts{"", "A", "", "a "};
    constexpr std::array<std::string_view, 4> fractions{"0", "-1", "0.5", "1.25"};
    std::optional<Value> value;
    if (isString(type) || type == TypeKind::Decimal || type == TypeKind::Float)
        value = convertTo(type, ValueView::ofText((isString(type) ? texts : fractions).at(choice % 4)));
    else if (type == TypeKind::Timestamp && choice % 4 >= 2)
        value = convertTo(type, ValueView::ofText("2024-01-01 12:00:00"));
    return value.value_or(ordinaryValue(type, -static_cast<int>(choice % 2)));
}

Value strayText(const std::string& text, const Drawing& drawing)
{
    const std::array variants{asciiUpper(text), asciiLower(text), text + " ", " " + text, "x" + text, text + "bcdefgh"};
    return Value::ofText(variants.at(drawing.below(variants.size())));
}

Value strayNumber(ValueView number, const Drawing& drawing)
{
    constexpr std::array<double, 4> steps{0.01, 0.25, 0.5, 1};
    const std::vector<Value>& numbers = drawing.constants.numbers;
    const double step = numbers.empty() || drawing.chance(30) ? steps.at(drawing.below(steps.size()))
                                                              : numbers[drawing.below(numbers.size())].view().number();
    const std::array variants{number.number() + step, number.number() - step, step, step + 1};
    return Value::ofReal(variants.at(drawing.below(variants.size())));
}

Value strayInstant(Micros instant, const Drawing& drawing)
{
    std::vector<Interval> spans{
        {.micros = 12 * microsPerHour}, {.micros = microsPerSecond}, {.months = 1}, {.months = 12}};
    if (!drawing.constants.spans.empty() && drawing.chance(60))
        spans = drawing.constants.spans;
    const std::vector<Value>& numbers = drawing.constants.numbers;
    if (const double days = numbers.empty() ? 0 : numbers[drawing.below(numbers.size())].view().number();
        days > 1 && days < 1000)
        spans.push_back({.days = static_cast<std::int64_t>(days)});
    const Interval span = spans[drawing.below(spans.size())];
    const Micros more = drawing.chance(25) ? microsPerDay : 0;
    return Value::ofText(formatTimestamp(shifted(instant + more, drawing.chance(70) ? span : -span)));
}

// Two windows of time part at their edges, which are among the queries' numbers.
std::int64_t recordGap(const Drawing& drawing)
{
    constexpr double farApart = 1e9;
    const std::vector<Value>& numbers = drawing.constants.numbers;
    const double gap = numbers.empty() || drawing.chance(30)
                           ? farApart
                           : std::abs(numbers[drawing.below(numbers.size())].view().number());
    return std::llround(gap < 1e15 ? gap : farApart);
}

}  // namespace

void Drawing::vary()
{
    constexpr std::array<unsigned, 4> nullPercents = {0, 0, 10, 35};
    constexpr std::array<unsigned, 4> passingPercents = {0, 50, 85, 97};
    nullPercent = nullPercents.at(below(4));
    passingPercent = passingPercents.at(below(4));
    keyCount = 1 + below(3);
}

Value Drawing::value(const Table& table, int column) const
{
    const TableColumn& declared = table.columns[column];
    const ColumnHint* hint = hints.find(table, column);
    if (declared.pseudo)
        return Value::ofInteger(hint || declared.shownWithRows ? below(2) * recordGap(*this) : 0);
    if (!declared.notNull && (!hint || chance(nullPercent)))
        return {};
    if (!hint) {
        const auto holdsIt = [column](const std::vector<int>& key) { return contains(key, column); };
        return ordinaryValue(declared.type,
                             std::ranges::any_of(table.keys(), holdsIt) ? 1 + static_cast<int>(below(9)) : 1);
    }
    Value drawn;
    if (hint->passing && chance(passingPercent))
        drawn = *hint->passing;
    else if (!hint->candidates.empty() && chance(hint->joined ? 40 : 75))
        drawn = hint->candidates[below(hint->candidates.size())];
    else if (chance(10))
        drawn = unusualValue(declared.type, below(4));
    else
        drawn = ordinaryValue(declared.type, 1 + static_cast<int>(below(hint->joined ? keyCount : 3)));
    return strayPercent > 0 && chance(strayPercent) ? strayFrom(drawn, declared.type) : drawn;
}

Row Drawing::row(const Table& table) const
{
    Row drawn;
    for (int i = 0; i < std::ssize(table.columns); ++i)
        drawn.push_back(value(table, i));
    return drawn;
}

Value Drawing::strayFrom(const Value& value, const SqlType& type) const
{
    const ValueView view = value.view();
    const std::optional<Micros> instant = isInstant(type) ? parseInstant(view.bytes) : std::nullopt;
    try {
        Value stray = value;
        if (isString(type) && view.isText())
            stray = strayText(std::string(view.bytes), *this);
        else if (isNumeric(type) && view.isNumber())
            stray = strayNumber(view, *this);
        else if (instant && isFinite(*instant))
            stray = strayInstant(*instant, *this);
        else
            return value;
        return convertTo(type, stray.view()).value_or(value);
    } catch (const ValueError&) {
        return value;
    }
}

}  // namespace joinlens
