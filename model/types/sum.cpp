#include "model/types/sum.h"

#include "model/base/text.h"

namespace joinlens {

void Sum::add(ValueView number, std::int64_t times)
{
    if (number.kind == ValueKind::Integer) {
        addUnits(number.integer, 0, times);
    } else if (number.kind == ValueKind::Real) {
        m_floats += number.real * static_cast<double>(times);
        m_hasFloat = true;
    } else if (number.kind == ValueKind::Decimal && number.bytes.size() <= longestShort) {
        std::int64_t units = 0;
        for (const char c : number.bytes)
            units = isDigit(c) ? units * 10 + (c - '0') : units;
        const std::size_t point = std::min(number.bytes.find('.'), number.bytes.size() - 1);
        addUnits(number.bytes[0] == '-' ? -units : units, static_cast<int>(number.bytes.size() - point - 1), times);
        m_hasDecimal = true;
    } else if (!number.isNull()) {
        m_rest = m_rest + Decimal::of(number) * Decimal(times);
        m_hasDecimal = true;
    }
}

void Sum::addUnits(std::int64_t units, int scale, std::int64_t times)
{
    m_greatestScale = std::max(m_greatestScale, scale);
    std::int64_t product = 0;
    std::int64_t sum = 0;
    if (__builtin_mul_overflow(units, times, &product) || __builtin_add_overflow(m_unitsByScale[scale], product, &sum))
        m_rest = m_rest + Decimal(units, scale) * Decimal(times);
    else
        m_unitsByScale[scale] = sum;
}

Decimal Sum::exactPart() const
{
    Decimal sum = m_rest;
    for (int scale = 0; scale <= m_greatestScale; ++scale) {
        if (m_unitsByScale[scale] == 0)
            continue;
        const Decimal part(m_unitsByScale[scale], scale);
        sum = sum.digits() == "0" ? part : sum + part;
    }
    return sum.rounded(std::max(sum.scale(), m_greatestScale));
}

Value Sum::value() const
{
    if (m_hasFloat)
        return Value::ofReal(m_floats + exactPart().toDouble());
    if (!m_hasDecimal && m_rest.sign() == 0)
        return Value::ofInteger(m_unitsByScale[0]);
    const Decimal sum = exactPart();
    const std::optional<std::int64_t> integer = m_hasDecimal ? std::nullopt : sum.toInteger();
    return integer ? Value::ofInteger(*integer) : sum.value();
}

}  // namespace joinlens
