// TO_CHAR, TO_DATE and their like. A part of a pattern that is not known here is an error.

#include "model/base/ids.h"
#include "model/functions/date_fields.h"
#include "model/functions/function_table.h"
#include "model/types/scanning.h"

#include <fmt/core.h>

#include <array>
#include <cmath>
#include <map>

namespace joinlens {
namespace {

using namespace scanning;

struct PatternPart {
    std::string field;  // In upper case. Empty for text that stands for itself.
    std::string written;
    bool unpadded = false;
};

std::vector<PatternPart> partsOfPattern(std::string_view pattern)
{
    // Longer ones first, where one begins another.
    constexpr std::array<std::string_view, 23> fields = {"YYYY", "IYYY", "HH24", "HH12", "MONTH", "MON", "DAY", "DDD",
                                                         "DD",   "DY",   "YY",   "MM",   "MI",    "MS",  "US",  "SS",
                                                         "HH",   "AM",   "PM",   "IW",   "WW",    "Q",   "D"};
    std::vector<PatternPart> parts;
    while (!pattern.empty()) {
        const bool unpadded = equalsIgnoringCase(pattern.substr(0, 2), "FM");
        pattern.remove_prefix(unpadded ? 2 : 0);
        const std::string upper = asciiUpper(pattern);
        const auto field =
            std::ranges::find_if(fields, [&upper](std::string_view name) { return upper.starts_with(name); });
        const bool unknown = upper.starts_with("SSSS") || upper.starts_with("TH") || upper.starts_with("YYY");
        if (field != fields.end() && (!unknown || *field == "YYYY")) {
            parts.push_back({std::string(*field), std::string(pattern.substr(0, field->size())), unpadded});
            pattern.remove_prefix(field->size());
        } else if (take(pattern, '"')) {
            parts.push_back({"", std::string(takeWhile(pattern, [](char c) { return c != '"'; }))});
            take(pattern, '"');
        } else if (pattern.empty() || isLetter(pattern[0]) || pattern[0] == '\\') {
            throw ValueError(fmt::format("the part '{}' of a date pattern cannot be run", shortened(pattern, 8)));
        } else {
            parts.push_back({"", std::string(1, pattern[0])});
            pattern.remove_prefix(1);
        }
    }
    return parts;
}

/// The number that a field stands for, and its width.
std::pair<std::int64_t, int> numberOf(const std::string& field, Micros instant)
{
    const CivilTime time = civilTime(instant);
    const std::int64_t hour = time.timeOfDay / microsPerHour;
    const std::map<std::string_view, std::pair<std::int64_t, int>> numbers = {
        {"YYYY", {time.year, 4}},
        {"YY", {time.year % 100, 2}},
        {"IYYY", {isoWeek(instant).first, 4}},
        {"IW", {isoWeek(instant).second, 2}},
        {"WW", {(dayOfYear(instant) - 1) / 7 + 1, 2}},
        {"Q", {(time.month + 2) / 3, 1}},
        {"MM", {time.month, 2}},
        {"DD", {time.day, 2}},
        {"DDD", {dayOfYear(instant), 3}},
        {"D", {dayOfWeek(instant) % 7 + 1, 1}},
        {"HH24", {hour, 2}},
        {"HH12", {(hour + 11) % 12 + 1, 2}},
        {"HH", {(hour + 11) % 12 + 1, 2}},
        {"MI", {time.timeOfDay / microsPerMinute % 60, 2}},
        {"SS", {time.timeOfDay / microsPerSecond % 60, 2}},
        {"MS", {time.timeOfDay / 1000 % 1000, 3}},
        {"US", {time.timeOfDay % microsPerSecond, 6}},
    };
    return numbers.at(field);
}

std::optional<std::string> wordOf(const PatternPart& part, Micros instant)
{
    constexpr std::array days = {"Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"};
    std::string word;
    if (part.field == "MONTH" || part.field == "MON")
        word = monthName(civilTime(instant).month);
    else if (part.field == "DAY" || part.field == "DY")
        word = days.at(dayOfWeek(instant) - 1);
    else if (part.field == "AM" || part.field == "PM")
        return civilTime(instant).timeOfDay < 12 * microsPerHour ? "AM" : "PM";
    else
        return std::nullopt;
    if (part.field == "MON" || part.field == "DY")
        word.resize(3);
    else if (!part.unpadded)
        word.resize(9, ' ');
    return word;
}

Value formattedInstant(const Arguments& a)
{
    const Micros instant = a.instant(0);
    if (!isFinite(instant) || a.text(1).empty())
        return {};
    std::string text;
    for (const PatternPart& part : partsOfPattern(a.text(1))) {
        if (part.field.empty()) {
            text += part.written;
        } else if (const std::optional<std::string> word = wordOf(part, instant)) {
            if (part.written == part.field)
                text += asciiUpper(*word);
            else
                text += part.written[0] == part.field[0] ? *word : asciiLower(*word);
        } else {
            const auto [number, width] = numberOf(part.field, instant);
            const bool fraction = part.field == "MS" || part.field == "US";
            text += fmt::format("{:0{}}", number, part.unpadded && !fraction ? 1 : width);
        }
    }
    return Value::ofText(text);
}

/// Reads a date by a pattern, and refuses text that does not follow it closely.
class PatternReader {
public:
    explicit PatternReader(std::string_view text) : m_text(trimmed(text)) {}

    std::optional<Micros> read(const std::vector<PatternPart>& parts)
    {
        for (const PatternPart& part : parts) {
            if (!m_text.empty() && !readPart(part))
                return std::nullopt;
        }
        if (m_onHalfDayClock && (m_hour < 1 || m_hour > 12))
            return std::nullopt;
        const int hour = m_onHalfDayClock ? m_hour % 12 + (m_afternoon ? 12 : 0) : m_hour;
        m_time.timeOfDay += hour * microsPerHour;
        const bool endsCleanly = m_text.empty() || m_text[0] == ' ' || m_text[0] == 'T';
        return endsCleanly && hour < 24 ? instantOf(m_time) : std::nullopt;
    }

private:
    bool readPart(const PatternPart& part)
    {
        if (part.field.empty()) {
            const bool separator = !isLetter(m_text[0]) && !isDigit(m_text[0]);
            if (m_text.starts_with(part.written) || (separator && part.written.size() == 1))
                m_text.remove_prefix(part.written.size());
            return true;
        }
        m_text = trimmed(m_text);
        if (part.field == "MON" || part.field == "MONTH") {
            const std::optional<int> month = monthNamed(takeWhile(m_text, isLetter));
            m_time.month = month.value_or(0);
            return month.has_value();
        }
        if (part.field == "AM" || part.field == "PM") {
            const std::string half = asciiUpper(takeWhile(m_text, isLetter));
            m_afternoon = half == "PM";
            m_onHalfDayClock = true;
            return m_afternoon || half == "AM";
        }
        return readNumber(part.field);
    }

    bool readNumber(const std::string& field)
    {
        if (!contains(std::array{"YYYY", "YY", "MM", "DD", "HH24", "HH12", "HH", "MI", "SS", "MS", "US"}, field))
            throw ValueError(fmt::format("{} cannot be used to read a date", field));
        const std::size_t before = m_text.size();
        const int width = numberOf(field, 0).second;
        const std::optional<int> number = takeDigits(m_text, 1, width);
        if (!number)
            return false;
        if (field == "YYYY" || field == "YY")
            m_time.year = field == "YYYY" ? *number : *number + (*number < 70 ? 2000 : 1900);
        else if (field == "MM" || field == "DD")
            (field == "MM" ? m_time.month : m_time.day) = *number;
        else if (field == "MI" || field == "SS")
            m_time.timeOfDay += *number * (field == "MI" ? microsPerMinute : microsPerSecond);
        else if (field == "MS" || field == "US")
            m_time.timeOfDay += *number * static_cast<Micros>(std::pow(10, 6 - (before - m_text.size())));
        else
            m_hour = *number;
        m_onHalfDayClock = m_onHalfDayClock || field == "HH" || field == "HH12";
        return (field != "MI" && field != "SS") || *number < 60;
    }

    std::string_view m_text;
    CivilTime m_time{0};
    int m_hour = 0;
    bool m_onHalfDayClock = false;
    bool m_afternoon = false;
};

Value instantByPattern(const Arguments& a)
{
    const std::optional<Micros> instant = PatternReader(a.text(0)).read(partsOfPattern(a.text(1)));
    if (!instant)
        throw ValueError(fmt::format("{} is not a date of the form {}", shortened(sqlLiteral(a[0]), 40),
                                     shortened(sqlLiteral(a[1]), 40)));
    return Value::ofText(a.result() == TypeKind::Date ? formatDate(*instant) : formatTimestamp(*instant));
}

Value instantFromSeconds(const Arguments& a)
{
    constexpr double farBeyondCalendar = 1e12;
    const double seconds =
        std::isnan(a.real(0)) ? farBeyondCalendar : std::clamp(a.real(0), -farBeyondCalendar, farBeyondCalendar);
    const double whole = std::floor(seconds);
    const Micros instant =
        static_cast<Micros>(whole) * microsPerSecond + std::llrint((seconds - whole) * microsPerSecond);
    return Value::ofText(formatTimestamp(withinCalendar(instant)));
}

std::string_view checkedNumberPattern(std::string_view pattern)
{
    const std::string_view digits = pattern.substr(equalsIgnoringCase(pattern.substr(0, 2), "FM") ? 2 : 0);
    const std::string_view fraction = digits.substr(std::min(digits.find('.'), digits.size()));
    if (digits.empty() || digits.find_first_not_of("09,.") != std::string_view::npos || !isDigit(digits.front())
        || !isDigit(digits.back()) || fraction.find_first_of(",.", 1) != std::string_view::npos)
        throw ValueError("a number pattern can be run only if it is made of FM, 9, 0, commas and a point");
    return digits;
}

Value formattedNumber(const Arguments& a)
{
    std::string text(checkedNumberPattern(a.text(1)));
    const bool unpadded = text.size() < a.text(1).size();
    const std::size_t point = std::min(text.find('.'), text.size());
    const std::size_t firstZero = text.find('0');
    const std::size_t lastZero = text.rfind('0');
    const Decimal number = a.decimal(0).rounded(static_cast<int>(text.size() - std::min(point + 1, text.size())));
    const std::string digits = (number.sign() < 0 ? -number : number).digits();
    std::string whole = digits.substr(0, number.wholeDigits() == 0 && point < text.size() ? 0 : digits.find('.'));
    for (std::size_t place = point; place-- > 0;) {
        if (whole.empty() && place < firstZero) {
            text[place] = ' ';
        } else if (text[place] != ',') {
            text[place] = whole.empty() ? '0' : whole.back();
            whole.resize(std::max<std::size_t>(whole.size(), 1) - 1);
        }
    }
    if (!whole.empty() || (unpadded && number.sign() == 0 && point < text.size() && firstZero > point))
        throw ValueError(fmt::format("{} does not fit the pattern {}", number.digits(), sqlLiteral(a[1])));
    if (point < text.size())
        text.replace(point, std::string::npos, digits.substr(digits.find('.')));
    while (unpadded && text.size() > point && text.back() == '0'
           && (lastZero == std::string::npos || text.size() > lastZero + 1))
        text.pop_back();
    text.insert(text.find_first_not_of(' '), 1, number.sign() < 0 ? '-' : ' ');
    return Value::ofText(unpadded ? trimmed(text) : text);
}

Value numberByPattern(const Arguments& a)
{
    const auto shapeOf = [](std::string_view text) {
        std::string shape(text);
        std::ranges::replace_if(shape, isDigit, '9');
        return shape;
    };
    std::string digits(a.text(0));
    if (shapeOf(a.text(0).substr(digits.starts_with('-') ? 1 : 0)) != shapeOf(checkedNumberPattern(a.text(1))))
        throw ValueError("TO_NUMBER can be run only on text that fills its pattern");
    std::erase(digits, ',');
    return Decimal::of(ValueView::ofText(digits)).value();
}

}  // namespace

void addFormatFunctions(FunctionTable& table)
{
    table.strict("to_char", {{"timestamp, text -> text", formattedInstant},
                             {"date, text -> text", formattedInstant},
                             {"timestamptz, text -> text", formattedInstant},
                             {"numeric, text -> text", formattedNumber}});
    table.strict("to_date",
                 {{"text, text -> date", instantByPattern},
                  {"any -> date", [](const Arguments& a) { return converted(a[0], a.type(0), a.result()); }}});
    table.strict("to_timestamp",
                 {{"text, text -> timestamptz", instantByPattern}, {"double -> timestamptz", instantFromSeconds}});
    table.strict("to_number", {{"text, text -> numeric", numberByPattern}});
}

}  // namespace joinlens
