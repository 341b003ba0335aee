#pragma once

#include "model/sql/value.h"

namespace joinlens {

enum class Type : std::uint8_t {
    Unknown,
    Boolean,
    Integer,
    Decimal,
    Text,
    Date,
    Time,
    Timestamp,
    Interval,
    Blob,
    Structured,
};

enum class Collation : std::uint8_t { Binary, NoCase, RightTrim };

inline bool isNumeric(Type type)
{
    return type == Type::Integer || type == Type::Decimal;
}
inline bool isInstant(Type type)
{
    return type == Type::Date || type == Type::Timestamp;
}

/// From a declared type such as `NVARCHAR(40)`.
Type typeNamed(std::string_view declared);
std::string_view typeName(Type type);
/// The type of a value that can come from either, as in CASE or UNION.
Type commonType(Type a, Type b);

/// The value as a column of this type would hold it. Nothing if it does not fit.
std::optional<Value> convertTo(Type type, ValueView value);

/// A date from days since 1970, or a timestamp or a time from milliseconds. NULL if there is no such time.
Value timeFromEpoch(Type type, ValueView count);
Value timeToEpoch(Type type, ValueView time);

/// As shown to people: NULL and booleans are spelled out.
std::string displayText(ValueView value, Type type);

}  // namespace joinlens
