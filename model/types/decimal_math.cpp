// Roots, logarithms and powers of decimals. MPFR computes them with digits to spare.

#include "model/types/decimal.h"

#include <mpfr.h>

#include <algorithm>
#include <cmath>

namespace joinlens {
namespace {

constexpr int significantDigits = 16;

class BigFloat {
public:
    BigFloat(const Decimal& number, int digits)
    {
        mpfr_init2(m_value, 4 * (digits + static_cast<mpfr_prec_t>(number.digits().size())) + 128);
        mpfr_set_str(m_value, number.digits().c_str(), 10, MPFR_RNDN);
    }
    ~BigFloat() { mpfr_clear(m_value); }
    BigFloat(const BigFloat&) = delete;
    BigFloat& operator=(const BigFloat&) = delete;

    mpfr_ptr get() { return m_value; }

    Decimal rounded(int scale)
    {
        constexpr int spareDigits = 12;
        std::string text(2 * Decimal::mostDigits, '\0');
        const int length = mpfr_snprintf(text.data(), text.size(), "%.*Rf", scale + spareDigits, m_value);
        text.resize(std::clamp<std::size_t>(length, 0, text.size()));
        if (const std::optional<Decimal> number = Decimal::parse(text))
            return number->rounded(scale);
        throw ValueError("a decimal has more than 1,000 digits");
    }

private:
    mpfr_t m_value;
};

/// The scale that leaves 16 significant digits to a result whose first digit stands at this power of ten.
int scaleFor(double weight, int fewest)
{
    if (!(std::abs(weight) < Decimal::mostDigits))
        throw ValueError("a decimal has more than 1,000 digits");
    return std::max(significantDigits - static_cast<int>(weight), fewest);
}

int weightOfLogarithm(const Decimal& number)
{
    if (number.sign() <= 0)
        throw ValueError("only a number above zero has a logarithm");
    const double near = number.toDouble();
    if (near < 0.9 || near > 1.1)
        return static_cast<int>(std::log10(std::abs(std::log(std::clamp(near, 1e-300, 1e300)))));
    const auto [place, group] = (number - Decimal(1)).leadingGroup();
    return group == 0 ? 0 : 4 * place + static_cast<int>(std::log10(group));
}

}  // namespace

Decimal squareRoot(const Decimal& number, std::optional<int> scale)
{
    if (number.sign() < 0)
        throw ValueError("a negative number has no square root");
    const int wanted = scale.value_or(scaleFor(2 * number.leadingGroup().first + 1, number.scale()));
    BigFloat result(number, wanted);
    mpfr_sqrt(result.get(), result.get(), MPFR_RNDN);
    return result.rounded(wanted);
}

Decimal exponential(const Decimal& number)
{
    const double weight = number.toDouble() / std::log(10.0);
    const int scale = scaleFor(weight, number.scale());
    BigFloat result(number, scale + static_cast<int>(std::abs(weight)));
    mpfr_exp(result.get(), result.get(), MPFR_RNDN);
    return result.rounded(scale);
}

Decimal naturalLogarithm(const Decimal& number)
{
    const int scale = scaleFor(weightOfLogarithm(number), number.scale());
    BigFloat result(number, scale);
    mpfr_log(result.get(), result.get(), MPFR_RNDN);
    return result.rounded(scale);
}

Decimal logarithm(const Decimal& base, const Decimal& number)
{
    const int scale =
        scaleFor(weightOfLogarithm(number) - weightOfLogarithm(base), std::max(base.scale(), number.scale()));
    BigFloat result(number, scale);
    BigFloat divisor(base, scale);
    mpfr_log(result.get(), result.get(), MPFR_RNDN);
    mpfr_log(divisor.get(), divisor.get(), MPFR_RNDN);
    if (mpfr_zero_p(divisor.get()) != 0)
        throw ValueError("division by zero");
    mpfr_div(result.get(), result.get(), divisor.get(), MPFR_RNDN);
    return result.rounded(scale);
}

Decimal power(const Decimal& base, const Decimal& exponent)
{
    if ((base.sign() == 0 && exponent.sign() < 0) || (base.sign() < 0 && !exponent.isWhole()))
        throw ValueError("this power is not defined");
    const double weight = base.sign() == 0 ? 0 : exponent.toDouble() * std::log10(std::abs(base.toDouble()));
    int scale = scaleFor(weight, std::max(base.scale(), exponent.scale()));
    if (exponent.isWhole())
        scale = std::max(significantDigits, base.scale());
    else if (base.sign() == 0)
        scale = significantDigits;
    const int digits = scale + static_cast<int>(std::abs(weight));
    BigFloat result(base, digits);
    BigFloat raisedTo(exponent, digits);
    mpfr_pow(result.get(), result.get(), raisedTo.get(), MPFR_RNDN);
    return result.rounded(scale);
}

}  // namespace joinlens
