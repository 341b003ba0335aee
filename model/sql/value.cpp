#include "model/sql/value.h"

#include "model/sql/text.h"

#include <fmt/core.h>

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

// Exact even where the integer has no double of its own.
int compareMixed(std::int64_t integer, double real)
{
    if (real >= twoToThe63 || real < -twoToThe63)
        return real > 0 ? -1 : 1;
    const auto whole = static_cast<std::int64_t>(real);
    return integer != whole ? order(integer, whole) : order(static_cast<double>(whole), real);
}

std::string hexDigits(std::string_view bytes)
{
    std::string digits;
    for (const char byte : bytes)
        digits += fmt::format("{:02X}", static_cast<unsigned char>(byte));
    return digits;
}

}  // namespace

int compareValues(ValueView a, ValueView b)
{
    if (a.kind == b.kind) {
        if (a.kind == ValueKind::Integer)
            return order(a.integer, b.integer);
        return a.kind == ValueKind::Real ? order(a.real, b.real) : order(a.bytes.compare(b.bytes), 0);
    }
    if (a.isNumber() && b.isNumber())
        return a.kind == ValueKind::Integer ? compareMixed(a.integer, b.real) : -compareMixed(b.integer, a.real);
    return order(a.kind, b.kind);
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
    case ValueKind::Real:
        if (value.real >= -twoToThe63 && value.real < twoToThe63 && value.real == std::floor(value.real))
            return static_cast<std::uint64_t>(static_cast<std::int64_t>(value.real));
        return std::hash<double>()(value.real);
    default: return std::hash<std::string_view>()(value.bytes);
    }
}

std::optional<ValueView> parseNumber(std::string_view text)
{
    text = trimmed(text);
    const bool hasSign = text.starts_with('+') || text.starts_with('-');
    const std::string_view magnitude = text.substr(hasSign ? 1 : 0);
    if (magnitude.empty() || !(isDigit(magnitude[0]) || magnitude[0] == '.'))
        return std::nullopt;
    if (text.starts_with('+'))
        text = magnitude;
    const char* end = text.data() + text.size();
    std::int64_t integer = 0;
    if (const auto read = std::from_chars(text.data(), end, integer); read.ec == std::errc() && read.ptr == end)
        return ValueView::ofInteger(integer);
    double real = 0;
    if (const auto read = std::from_chars(text.data(), end, real); read.ec == std::errc() && read.ptr == end)
        return ValueView::ofReal(real);
    return std::nullopt;
}

std::string plainText(ValueView value)
{
    switch (value.kind) {
    case ValueKind::Null: return {};
    case ValueKind::Integer: return std::to_string(value.integer);
    case ValueKind::Real: return fmt::format("{:.15g}", value.real == 0 ? 0.0 : value.real);
    case ValueKind::Text: return std::string(value.bytes);
    case ValueKind::Blob: break;
    }
    return "\\x" + hexDigits(value.bytes);
}

std::string sqlLiteral(ValueView value)
{
    switch (value.kind) {
    case ValueKind::Null: return "NULL";
    case ValueKind::Integer: return std::to_string(value.integer);
    case ValueKind::Text: return quotedWith(value.bytes, '\'');
    case ValueKind::Blob: return "X'" + hexDigits(value.bytes) + "'";
    case ValueKind::Real: break;
    }
    const std::string digits = fmt::format("{}", value.real);
    return digits.find_first_of(".en") == std::string::npos ? digits + ".0" : digits;
}

}  // namespace joinlens
