#pragma once

#include "model/types/interval.h"
#include "model/types/sql_type.h"

namespace joinlens {

/// A cast cuts text that is too long for its type, and an INSERT refuses it.
enum class Conversion { Cast, Assignment };

/// The value of one type as a value of another. Throws `ValueError` if it does not fit.
Value converted(ValueView value, const SqlType& from, const SqlType& to, Conversion conversion = Conversion::Cast);
/// The value as a column of this type would hold it, if it fits. Text is read as a literal would be.
std::optional<Value> convertTo(const SqlType& type, ValueView value);
/// Whether a server's clock, time zone or order of day and month could make that conversion give something else.
bool dependsOnSession(ValueView value, const SqlType& from, const SqlType& to);

/// Of a number that stands in a script.
SqlType literalType(ValueView number);
/// The integer. Throws `ValueError` if the type is too small for it.
std::int64_t fitted(std::int64_t integer, const SqlType& type);
/// An integer or a float, for what has no known type. Throws `ValueError` for what is no number.
Value looseNumber(ValueView value);
// What a stored date, timestamp, time or interval stands for. They throw `ValueError`.
Micros storedInstant(ValueView value);
Interval storedInterval(ValueView value);

/// A date from days since 1970, or a timestamp or a time from milliseconds. NULL if there is no such time.
Value timeFromEpoch(const SqlType& type, ValueView count);
Value timeToEpoch(const SqlType& type, ValueView time);

/// As PostgreSQL prints it.
std::string outputText(ValueView value, const SqlType& type);
/// As shown to people: NULL and booleans are spelled out.
std::string displayText(ValueView value, const SqlType& type);

}  // namespace joinlens
