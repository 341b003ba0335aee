#include "model/data/json_values.h"
#include "model/evaluate/java_time.h"
#include "model/evaluate/sql_functions.h"

#include "model/sql/text.h"

#include <QRegularExpression>

#include <cmath>

namespace joinlens {

namespace {

std::string_view zoneIn(Arguments arguments)
{
    return arguments.size() > 2 ? arguments[2].bytes : "UTC";
}

Value toMillis(Arguments arguments)
{
    return arguments[0].kind == ValueKind::Integer ? Value(arguments[0]) : timeToEpoch(Type::Timestamp, arguments[0]);
}

Value format(Arguments arguments)
{
    const Value millis = toMillis(arguments);
    return millis.isNull()
               ? millis
               : Value::ofText(formatJavaTime(millis.view().integer, arguments[1].bytes, zoneIn(arguments)));
}

Value parseMillis(Arguments arguments)
{
    const auto millis = parseJavaTime(arguments[0].bytes, arguments[1].bytes, zoneIn(arguments));
    return millis ? Value::ofInteger(*millis) : Value();
}

// A negative position counts from the end.
Value substring(Arguments arguments)
{
    const QString text = qs(plainText(arguments[0]));
    const std::int64_t position = integerOf(arguments[1]);
    const std::int64_t start =
        std::clamp<std::int64_t>(position < 0 ? text.size() + position : position - 1, 0, text.size());
    const std::int64_t length = arguments.size() > 2 ? std::max<std::int64_t>(integerOf(arguments[2]), 0) : text.size();
    return Value::ofText(text.mid(start, length).toStdString());
}

// Halves go up, also below zero.
Value round(Arguments arguments)
{
    if (arguments[0].kind == ValueKind::Integer)
        return Value(arguments[0]);
    return convertTo(Type::Integer, ValueView::ofReal(std::floor(numberOf(arguments[0]) + 0.5))).value_or(Value());
}

Value regexpExtract(Arguments arguments)
{
    const QRegularExpression pattern(qs(arguments[0].bytes));
    if (!pattern.isValid())
        throw std::invalid_argument("the regular expression is not valid: " + pattern.errorString().toStdString());
    const QString found = pattern.match(qs(plainText(arguments[1])))
                              .captured(arguments.size() > 2 ? static_cast<int>(integerOf(arguments[2])) : 0);
    return found.isNull() ? Value() : Value::ofText(found.toStdString());
}

}  // namespace

void defineJavaFunctions(const Connection& connection)
{
    defineStrict(connection, "jl_java_substring", substring);
    defineStrict(connection, "jl_java_round", round);
    defineStrict(connection, "jl_regexp_extract", regexpExtract);
    defineStrict(connection, "jl_java_format", format);
    defineStrict(connection, "jl_java_parse_millis", parseMillis);
    defineStrict(connection, "jl_java_parse",
                 [](Arguments a) { return timeFromEpoch(Type::Timestamp, parseMillis(a).view()); });
    defineStrict(connection, "jl_from_millis", [](Arguments a) { return timeFromEpoch(Type::Timestamp, a[0]); });
    defineStrict(connection, "jl_to_millis", toMillis);
    defineStrict(connection, "jl_java_double", [](Arguments a) {
        const std::string digits = plainText(a[0]);
        return Value::ofText(digits.find_first_not_of("-0123456789") == std::string::npos ? digits + ".0" : digits);
    });
}

}  // namespace joinlens
