#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace joinlens {

/// How a value is stored. Booleans are 0 and 1; dates, times and intervals are text.
enum class ValueKind : std::uint8_t { Null, Integer, Real, Text, Blob };

struct ValueView {
    ValueKind kind = ValueKind::Null;
    std::int64_t integer = 0;
    double real = 0;
    std::string_view bytes = {};

    static ValueView ofInteger(std::int64_t number) { return {ValueKind::Integer, number}; }
    static ValueView ofReal(double number) { return {ValueKind::Real, 0, number}; }
    static ValueView ofText(std::string_view text) { return {ValueKind::Text, 0, 0, text}; }

    bool isNull() const { return kind == ValueKind::Null; }
    bool isNumber() const { return kind == ValueKind::Integer || kind == ValueKind::Real; }
    bool isText() const { return kind == ValueKind::Text; }
    double number() const { return kind == ValueKind::Integer ? static_cast<double>(integer) : real; }
};

/// Owns what a `ValueView` only points to.
class Value {
public:
    Value() = default;
    explicit Value(ValueView view) : m_kind(view.kind), m_integer(view.integer), m_real(view.real), m_bytes(view.bytes)
    {
    }
    static Value ofInteger(std::int64_t number) { return Value(ValueView::ofInteger(number)); }
    static Value ofReal(double number) { return Value(ValueView::ofReal(number)); }
    static Value ofText(std::string_view text) { return Value(ValueView::ofText(text)); }

    ValueView view() const { return {m_kind, m_integer, m_real, m_bytes}; }
    bool isNull() const { return m_kind == ValueKind::Null; }
    /// Identity, not SQL's equality: 1 is not 1.0, and NULL is NULL.
    bool operator==(const Value&) const = default;

private:
    ValueKind m_kind = ValueKind::Null;
    std::int64_t m_integer = 0;
    double m_real = 0;
    std::string m_bytes;
};

/// SQLite's order: NULL, numbers, text, blobs. Negative, zero or positive.
int compareValues(ValueView a, ValueView b);
/// Equal for values that compare as equal.
std::uint64_t hashValue(ValueView value);
std::uint64_t mixHash(std::uint64_t seed, std::uint64_t more);

/// A decimal number that fills the text, apart from spaces around it.
std::optional<ValueView> parseNumber(std::string_view text);
/// Empty for NULL. Decimals have at most 15 significant digits.
std::string plainText(ValueView value);
std::string sqlLiteral(ValueView value);

}  // namespace joinlens
