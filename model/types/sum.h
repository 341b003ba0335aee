#pragma once

#include "model/types/decimal.h"

#include <array>

namespace joinlens {

/// Adds numbers of any kind: exactly, unless a float is among them.
class Sum {
public:
    /// NULL adds nothing. Throws `ValueError` for what is no number.
    void add(ValueView number, std::int64_t times = 1);

    bool isExact() const { return !m_hasFloat; }
    /// Without the floats.
    Decimal exactPart() const;
    /// A float if it is not exact; else a decimal if one was added or no integer holds it; else an integer.
    Value value() const;

private:
    void addUnits(std::int64_t units, int scale, std::int64_t times);

    // Most numbers are short, and are added as machine integers, each to those of its own scale.
    static constexpr int longestShort = 18;
    std::array<std::int64_t, longestShort> m_unitsByScale{};
    int m_greatestScale = 0;
    Decimal m_rest;
    double m_floats = 0;
    bool m_hasDecimal = false;
    bool m_hasFloat = false;
};

}  // namespace joinlens
