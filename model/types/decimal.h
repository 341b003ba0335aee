#pragma once

#include "model/types/value.h"

namespace joinlens {

enum class Rounding { HalfAwayFromZero, TowardZero, Down, Up };

/// An exact number with a scale of its own, as PostgreSQL's NUMERIC: 1.50 equals 1.5, and is written differently.
/// Operations throw `ValueError` for a division by zero, or a result of more than `mostDigits`.
class Decimal {
public:
    static constexpr int mostDigits = 1000;

    Decimal() = default;
    explicit Decimal(std::int64_t units, int scale = 0);
    /// Of any finite number. A float keeps its first 15 digits.
    static Decimal of(ValueView number);
    /// "1.50", "-.5" or "1e3"
    static std::optional<Decimal> parse(std::string_view text);

    const std::string& digits() const { return m_digits; }
    Value value() const { return Value(ValueView::ofDecimal(m_digits)); }
    int scale() const;
    /// Before the point, not counting a lone 0.
    int wholeDigits() const;
    int sign() const;
    bool isWhole() const;
    double toDouble() const { return ValueView::ofDecimal(m_digits).number(); }
    /// Rounded. Nothing if it does not fit.
    std::optional<std::int64_t> toInteger() const;

    /// A negative scale rounds to tens, hundreds and so on.
    Decimal rounded(int places, Rounding rounding = Rounding::HalfAwayFromZero) const;
    Decimal dividedBy(const Decimal& divisor, int places, Rounding rounding = Rounding::HalfAwayFromZero) const;
    Decimal operator-() const;
    Decimal operator+(const Decimal& other) const;
    Decimal operator-(const Decimal& other) const { return *this + -other; }
    Decimal operator*(const Decimal& other) const;
    /// With at least 16 significant digits.
    Decimal operator/(const Decimal& divisor) const;
    Decimal operator%(const Decimal& divisor) const;

    /// The place of the first group of four digits that is not zero, and that group. PostgreSQL stores such groups,
    /// and picks the scale of an inexact result by them.
    std::pair<int, int> leadingGroup() const;

private:
    static Decimal ofUnits(std::string units, int scale);

    std::string m_digits = "0";
};

/// These take the digits of decimals.
int compareDecimals(std::string_view a, std::string_view b);
std::string_view withoutTrailingZeros(std::string_view digits);

// Correctly rounded, to the scale that PostgreSQL gives them.
Decimal squareRoot(const Decimal& number, std::optional<int> scale = {});
Decimal exponential(const Decimal& number);
Decimal naturalLogarithm(const Decimal& number);
Decimal logarithm(const Decimal& base, const Decimal& number);
Decimal power(const Decimal& base, const Decimal& exponent);

}  // namespace joinlens
