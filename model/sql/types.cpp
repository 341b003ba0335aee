#include "model/sql/types.h"

#include "model/sql/temporal.h"
#include "model/sql/text.h"

#include <cmath>
#include <vector>

namespace joinlens {

namespace {

std::optional<Value> toBoolean(ValueView value)
{
    if (value.isNumber())
        return Value::ofInteger(value.number() != 0 ? 1 : 0);
    const std::string word = asciiLower(trimmed(value.bytes));
    if (word == "true" || word == "t" || word == "yes" || word == "y" || word == "1")
        return Value::ofInteger(1);
    if (word == "false" || word == "f" || word == "no" || word == "n" || word == "0")
        return Value::ofInteger(0);
    return std::nullopt;
}

std::optional<Value> toNumber(Type type, ValueView value)
{
    const std::optional<ValueView> number = value.isNumber() ? value : parseNumber(value.bytes);
    if (!number)
        return std::nullopt;
    // Long ids are often declared NUMERIC, and a double would lose their last digits.
    constexpr double firstInexact = 9007199254740992.0;
    if (number->kind == ValueKind::Integer && (type == Type::Integer || std::abs(number->number()) >= firstInexact))
        return Value(*number);
    if (type == Type::Decimal)
        return Value::ofReal(number->number());
    if (std::abs(number->real) >= 9.2e18)
        return std::nullopt;
    return Value::ofInteger(std::llround(number->real));
}

}  // namespace

Type typeNamed(std::string_view declared)
{
    // The first fragment that occurs decides, much as in SQLite's affinity rules.
    static const std::vector<std::pair<std::string_view, Type>> fragments = {
        {"ARRAY", Type::Structured},   {"[]", Type::Structured},     {"MAP", Type::Structured},
        {"STRUCT", Type::Structured},  {"INTERVAL", Type::Interval}, {"POINT", Type::Unknown},
        {"INT", Type::Integer},        {"SERIAL", Type::Integer},    {"SIGNED", Type::Integer},
        {"CHAR", Type::Text},          {"TEXT", Type::Text},         {"CLOB", Type::Text},
        {"STRING", Type::Text},        {"UUID", Type::Text},         {"JSON", Type::Text},
        {"ENUM", Type::Text},          {"BOOL", Type::Boolean},      {"TIMESTAMP", Type::Timestamp},
        {"DATETIME", Type::Timestamp}, {"DATE", Type::Date},         {"TIME", Type::Time},
        {"DEC", Type::Decimal},        {"NUM", Type::Decimal},       {"REAL", Type::Decimal},
        {"FLOA", Type::Decimal},       {"DOUB", Type::Decimal},      {"MONEY", Type::Decimal},
        {"BLOB", Type::Blob},          {"BYTE", Type::Blob},         {"BINARY", Type::Blob},
        {"LONG", Type::Integer},
    };
    const std::string name = asciiUpper(declared.substr(0, declared.find_first_of("(<")));
    for (const auto& [fragment, type] : fragments) {
        if (name.find(fragment) != std::string::npos)
            return type;
    }
    return Type::Unknown;
}

std::string_view typeName(Type type)
{
    switch (type) {
    case Type::Boolean: return "BOOLEAN";
    case Type::Integer: return "INTEGER";
    case Type::Decimal: return "DECIMAL";
    case Type::Text: return "TEXT";
    case Type::Date: return "DATE";
    case Type::Time: return "TIME";
    case Type::Timestamp: return "TIMESTAMP";
    case Type::Interval: return "INTERVAL";
    case Type::Blob: return "BLOB";
    case Type::Structured: return "STRUCT";
    case Type::Unknown: break;
    }
    return "";
}

Type commonType(Type a, Type b)
{
    if (a == b || b == Type::Unknown)
        return a;
    if (a == Type::Unknown)
        return b;
    const auto countsAsNumber = [](Type type) { return isNumeric(type) || type == Type::Boolean; };
    if (countsAsNumber(a) && countsAsNumber(b))
        return a == Type::Decimal || b == Type::Decimal ? Type::Decimal : Type::Integer;
    if (isInstant(a) && isInstant(b))
        return Type::Timestamp;
    return a == Type::Text ? b : a;
}

std::optional<Value> convertTo(Type type, ValueView value)
{
    if (value.isNull())
        return Value();
    switch (type) {
    case Type::Boolean: return toBoolean(value);
    case Type::Integer:
    case Type::Decimal: return toNumber(type, value);
    case Type::Text: return Value::ofText(plainText(value));
    case Type::Date:
    case Type::Timestamp:
        if (const auto instant = parseInstant(value.bytes))
            return Value::ofText(type == Type::Date ? formatDate(*instant) : formatTimestamp(*instant));
        return std::nullopt;
    case Type::Time:
        if (const auto time = parseTimeOfDay(value.bytes))
            return Value::ofText(formatTimeOfDay(*time));
        if (const auto instant = parseInstant(value.bytes))
            return Value::ofText(formatTimeOfDay(civilTime(*instant).timeOfDay));
        return std::nullopt;
    case Type::Interval:
        if (const auto interval = parseInterval(value.bytes))
            return Value::ofText(formatInterval(*interval));
        return std::nullopt;
    default: return Value(value);
    }
}

Value timeFromEpoch(Type type, ValueView count)
{
    const Micros unit = type == Type::Date ? microsPerDay : 1000;
    constexpr double firstInstant = -6.2135596800e16;  // Of the year 1.
    constexpr double endOfCalendar = 2.53402300800e17;
    const double micros = count.number() * static_cast<double>(unit);
    if (!count.isNumber() || micros < (type == Type::Time ? 0 : firstInstant)
        || micros >= (type == Type::Time ? static_cast<double>(microsPerDay) : endOfCalendar))
        return {};
    const Micros instant = std::llround(count.number()) * unit;
    if (type == Type::Time)
        return Value::ofText(formatTimeOfDay(instant));
    return Value::ofText(type == Type::Date ? formatDate(instant) : formatTimestamp(instant));
}

Value timeToEpoch(Type type, ValueView time)
{
    const std::optional<Micros> micros = type == Type::Time ? parseTimeOfDay(time.bytes) : parseInstant(time.bytes);
    return micros ? Value::ofInteger(*micros / (type == Type::Date ? microsPerDay : 1000)) : Value();
}

std::string displayText(ValueView value, Type type)
{
    if (value.isNull())
        return "NULL";
    if (type == Type::Boolean && value.kind == ValueKind::Integer)
        return value.integer != 0 ? "TRUE" : "FALSE";
    return plainText(value);
}

}  // namespace joinlens
