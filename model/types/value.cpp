#include "model/types/value.h"

#include "model/base/text.h"
#include "model/types/decimal.h"

#include <fmt/core.h>

#include <array>
#include <charconv>
#include <cmath>

namespace joinlens {
namespace {

template <typename T>
int order(T a, T b)
{
    return static_cast<int>(a > b) - static_cast<int>(a < b);
}

constexpr double twoToThe63 = 9223372036854775808.0;

int compareReals(double a, double b)
{
    if (std::isnan(a) || std::isnan(b))
        return order(std::isnan(a), std::isnan(b));
    return order(a, b);
}

// Exact even where the integer has no double of its own.
int compareWithReal(std::int64_t integer, double real)
{
    if (!(real < twoToThe63))
        return -1;
    if (real < -twoToThe63)
        return 1;
    const auto whole = static_cast<std::int64_t>(real);
    return integer != whole ? order(integer, whole) : order(static_cast<double>(whole), real);
}

int compareNumbersOfTwoKinds(ValueView a, ValueView b)
{
    if (a.kind == ValueKind::Integer && b.kind == ValueKind::Real)
        return compareWithReal(a.integer, b.real);
    if (a.kind == ValueKind::Integer && b.kind == ValueKind::Decimal)
        return compareDecimals(std::to_string(a.integer), b.bytes);
    if (a.kind == ValueKind::Decimal && b.kind == ValueKind::Real)
        return compareReals(a.number(), b.real);
    return -compareNumbersOfTwoKinds(b, a);
}

std::uint64_t hashReal(double real)
{
    if (real >= -twoToThe63 && real < twoToThe63 && real == std::floor(real))
        return static_cast<std::uint64_t>(static_cast<std::int64_t>(real));
    return std::isnan(real) ? 1 : std::hash<double>()(real);
}

std::uint64_t hashDecimal(ValueView decimal)
{
    const std::string_view digits = withoutTrailingZeros(decimal.bytes);
    const char* end = digits.data() + digits.size();
    std::int64_t whole = 0;
    if (const auto read = std::from_chars(digits.data(), end, whole); read.ec == std::errc() && read.ptr == end)
        return static_cast<std::uint64_t>(whole);
    // Long keys often agree in all the digits that a double holds.
    constexpr std::size_t digitsOfDouble = 19;
    return digits.size() > digitsOfDouble ? std::hash<std::string_view>()(digits) : hashReal(decimal.number());
}

std::string hexDigits(std::string_view bytes)
{
    std::string digits;
    for (const char byte : bytes)
        digits += fmt::format("{:02x}", static_cast<unsigned char>(byte));
    return digits;
}

}  // namespace

double ValueView::number() const
{
    if (kind != ValueKind::Decimal)
        return kind == ValueKind::Integer ? static_cast<double>(integer) : real;
    double nearest = 0;
    if (std::from_chars(bytes.data(), bytes.data() + bytes.size(), nearest).ec == std::errc())
        return nearest;
    const bool tiny = bytes.starts_with("0.") || bytes.starts_with("-0.");
    return std::copysign(tiny ? 0 : HUGE_VAL, bytes.starts_with('-') ? -1 : 1);
}

int compareValues(ValueView a, ValueView b)
{
    if (a.kind != b.kind)
        return a.isNumber() && b.isNumber() ? compareNumbersOfTwoKinds(a, b) : order(a.kind, b.kind);
    switch (a.kind) {
    case ValueKind::Integer: return order(a.integer, b.integer);
    case ValueKind::Real: return compareReals(a.real, b.real);
    case ValueKind::Decimal: return compareDecimals(a.bytes, b.bytes);
    default: return order(a.bytes.compare(b.bytes), 0);
    }
}

std::uint64_t mixHash(std::uint64_t seed, std::uint64_t more)
{
    std::uint64_t mixed = (seed * 0x9E3779B97F4A7C15U + more + 1) * 0xD6E8FEB86659FD93U;
    mixed ^= mixed >> 32U;
    return mixed;
}

std::uint64_t hashValue(ValueView value)
{
    switch (value.kind) {
    case ValueKind::Null: return 0x5BD1E995U;
    case ValueKind::Integer: return static_cast<std::uint64_t>(value.integer);
    case ValueKind::Real: return hashReal(value.real);
    case ValueKind::Decimal: return hashDecimal(value);
    default: return std::hash<std::string_view>()(value.bytes);
    }
}

std::optional<Value> parseNumber(std::string_view text)
{
    text = trimmed(text);
    if (text.size() > 1 && text[0] == '+' && isDigit(text[1]))
        text.remove_prefix(1);
    const char* end = text.data() + text.size();
    std::int64_t integer = 0;
    if (const auto read = std::from_chars(text.data(), end, integer); read.ec == std::errc() && read.ptr == end)
        return Value::ofInteger(integer);
    if (const std::optional<Decimal> decimal = Decimal::parse(text))
        return decimal->value();
    return std::nullopt;
}

std::string floatText(double number, bool singlePrecision)
{
    if (std::isnan(number))
        return "NaN";
    if (std::isinf(number))
        return number < 0 ? "-Infinity" : "Infinity";
    const double size = std::abs(number);
    const bool plain = size == 0 || (size >= (singlePrecision ? 1e-4F : 1e-4) && size < (singlePrecision ? 1e6 : 1e15));
    const std::chars_format layout = plain ? std::chars_format::fixed : std::chars_format::scientific;
    std::array<char, 40> buffer{};
    char* const last = buffer.data() + buffer.size();
    const auto written = singlePrecision ? std::to_chars(buffer.data(), last, static_cast<float>(number), layout)
                                         : std::to_chars(buffer.data(), last, number, layout);
    return {buffer.data(), written.ptr};
}

std::string plainText(ValueView value)
{
    switch (value.kind) {
    case ValueKind::Null: return {};
    case ValueKind::Integer: return std::to_string(value.integer);
    case ValueKind::Real: return floatText(value.real);
    case ValueKind::Blob: return "\\x" + hexDigits(value.bytes);
    default: return std::string(value.bytes);
    }
}

std::string sqlLiteral(ValueView value)
{
    switch (value.kind) {
    case ValueKind::Null: return "NULL";
    case ValueKind::Text: return quotedWith(value.bytes, '\'');
    case ValueKind::Blob: return "X'" + asciiUpper(hexDigits(value.bytes)) + "'";
    case ValueKind::Real: break;
    default: return plainText(value);
    }
    const std::string digits = floatText(value.real);
    if (!std::isfinite(value.real))
        return quotedWith(digits, '\'');
    return digits.find_first_of(".e") == std::string::npos ? digits + ".0" : digits;
}

}  // namespace joinlens
