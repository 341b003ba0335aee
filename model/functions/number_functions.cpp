#include "model/functions/function_table.h"

#include <cmath>
#include <numbers>
#include <numeric>

namespace joinlens {
namespace {

Value absolute(const Arguments& a)
{
    if (a[0].kind == ValueKind::Real)
        return Value::ofReal(std::abs(a[0].real));
    const Decimal number = a.decimal(0);
    const Value size = (number.sign() < 0 ? -number : number).value();
    return converted(size.view(), {},
                     a.result() == TypeKind::Unknown && number.isWhole() ? SqlType::bigInt() : a.result());
}

template <Rounding How>
Value roundedDecimal(const Arguments& a)
{
    return a.decimal(0).rounded(a.size() > 1 ? static_cast<int>(a.count(1)) : 0, How).value();
}

template <double (*Compute)(double)>
Value ofFloat(const Arguments& a)
{
    return floatResult(Compute(a.real(0)), a);
}

Value floatSign(const Arguments& a)
{
    return Value::ofReal(static_cast<int>(a.real(0) > 0) - static_cast<int>(a.real(0) < 0));
}

Value widthBucket(const Arguments& a)
{
    const Decimal low = a.decimal(1);
    const Decimal width = a.decimal(2) - low;
    const std::int64_t buckets = a.count(3);
    if (buckets <= 0 || width.sign() == 0)
        throw ValueError("WIDTH_BUCKET needs two different bounds and at least one bucket");
    const Decimal place = ((a.decimal(0) - low) * Decimal(buckets)).dividedBy(width, 0, Rounding::Down);
    if (place.sign() < 0)
        return Value::ofInteger(0);
    return Value::ofInteger(std::min(place.toInteger().value_or(buckets), buckets) + 1);
}

Value greatestCommonDivisor(const Arguments& a)
{
    if (a.integer(0) == INT64_MIN || a.integer(1) == INT64_MIN)
        throw ValueError("the result is out of range for BIGINT");
    return Value::ofInteger(fitted(std::gcd(a.integer(0), a.integer(1)), a.result()));
}

void addRounding(FunctionTable& table)
{
    table.strict("abs", {{"whole -> whole", absolute},
                         {"numeric -> numeric", absolute},
                         {"double -> double", absolute},
                         {"real -> real", absolute},
                         {"loose -> loose", absolute}});
    table.strict("floor",
                 {{"double -> double", ofFloat<std::floor>}, {"numeric -> numeric", roundedDecimal<Rounding::Down>}});
    table.strict("ceil",
                 {{"double -> double", ofFloat<std::ceil>}, {"numeric -> numeric", roundedDecimal<Rounding::Up>}});
    table.strict("round", {{"double -> double", ofFloat<std::rint>},
                           {"numeric, int? -> numeric", roundedDecimal<Rounding::HalfAwayFromZero>}});
    table.strict("trunc", {{"double -> double", ofFloat<std::trunc>},
                           {"numeric, int? -> numeric", roundedDecimal<Rounding::TowardZero>}});
    table.strict("sign", {{"double -> double", floatSign}, {"numeric -> numeric", [](const Arguments& a) {
                                                                return Decimal(a.decimal(0).sign()).value();
                                                            }}});
    table.strict("div", {{"numeric, numeric -> numeric", [](const Arguments& a) {
                              return a.decimal(0).dividedBy(a.decimal(1), 0, Rounding::TowardZero).value();
                          }}});
    table.strict("gcd", {{"whole, whole -> whole", greatestCommonDivisor}});
    table.strict("width_bucket", {{"numeric, numeric, numeric, int -> int", widthBucket}});
}

void addPowers(FunctionTable& table)
{
    const ScalarFunction commonLogarithm = [](const Arguments& a) {
        return logarithm(Decimal(10), a.decimal(0)).value();
    };
    table.strict("sqrt", {{"double -> double", ofFloat<std::sqrt>},
                          {"numeric -> numeric", [](const Arguments& a) { return squareRoot(a.decimal(0)).value(); }}});
    table.strict("cbrt", {{"double -> double", ofFloat<std::cbrt>}});
    table.strict("exp", {{"double -> double", ofFloat<std::exp>},
                         {"numeric -> numeric", [](const Arguments& a) { return exponential(a.decimal(0)).value(); }}});
    table.strict("ln", {{"double -> double", ofFloat<std::log>}, {"numeric -> numeric", [](const Arguments& a) {
                                                                      return naturalLogarithm(a.decimal(0)).value();
                                                                  }}});
    table.strict("log10", {{"double -> double", ofFloat<std::log10>}, {"numeric -> numeric", commonLogarithm}});
    table.strict("log2", {{"double -> double", ofFloat<std::log2>}});
    table.strict("log", {{"double -> double", ofFloat<std::log10>},
                         {"numeric -> numeric", commonLogarithm},
                         {"numeric, numeric -> numeric",
                          [](const Arguments& a) { return logarithm(a.decimal(0), a.decimal(1)).value(); }}});
    table.strict("power", {{"double, double -> double",
                            [](const Arguments& a) { return floatResult(std::pow(a.real(0), a.real(1)), a); }},
                           {"numeric, numeric -> numeric",
                            [](const Arguments& a) { return power(a.decimal(0), a.decimal(1)).value(); }}});
}

void addAngles(FunctionTable& table)
{
    static constexpr double radiansPerDegree = std::numbers::pi / 180;
    table.strict("sin", {{"double -> double", ofFloat<std::sin>}});
    table.strict("cos", {{"double -> double", ofFloat<std::cos>}});
    table.strict("tan", {{"double -> double", ofFloat<std::tan>}});
    table.strict("asin", {{"double -> double", ofFloat<std::asin>}});
    table.strict("acos", {{"double -> double", ofFloat<std::acos>}});
    table.strict("atan", {{"double -> double", ofFloat<std::atan>}});
    table.strict("atan2", {{"double, double -> double",
                            [](const Arguments& a) { return floatResult(std::atan2(a.real(0), a.real(1)), a); }}});
    table.strict("degrees", {{"double -> double",
                              [](const Arguments& a) { return floatResult(a.real(0) / radiansPerDegree, a); }}});
    table.strict("radians", {{"double -> double",
                              [](const Arguments& a) { return floatResult(a.real(0) * radiansPerDegree, a); }}});
    table.strict("pi", {{"-> double", [](const Arguments& /*none*/) { return Value::ofReal(std::numbers::pi); }}});
}

}  // namespace

void addNumberFunctions(FunctionTable& table)
{
    addRounding(table);
    addPowers(table);
    addAngles(table);
}

}  // namespace joinlens
