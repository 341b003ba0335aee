#include "model/evaluate/sql_functions.h"
#include "model/sql/types.h"

#include <fmt/core.h>
#include <sqlite3.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <numeric>

namespace joinlens {

namespace {

// The nearest double to the decimal with 15 significant digits, which takes off the noise of binary arithmetic.
double tidied(double number)
{
    return parseNumber(fmt::format("{:.15g}", number)).value_or(ValueView::ofReal(number)).number();
}

// 2.675 rounds to 2.68, as the decimal that it stands for would.
Value rounded(Arguments arguments, double (*toWhole)(double))
{
    const std::int64_t digits = std::clamp<std::int64_t>(arguments.size() > 1 ? integerOf(arguments[1]) : 0, -18, 300);
    const bool integer = arguments[0].kind == ValueKind::Integer;
    const double number = numberOf(arguments[0]);
    const double scale = std::pow(10.0, static_cast<double>(std::abs(digits)));
    if (digits >= 0 && (integer || std::abs(number * scale) >= 1e15))
        return integer ? Value(arguments[0]) : Value::ofReal(number);
    const double result = digits >= 0 ? toWhole(tidied(number * scale)) / scale : toWhole(number / scale) * scale;
    return convertTo(integer ? Type::Integer : Type::Decimal, ValueView::ofReal(result)).value_or(Value());
}

Value remainder(Arguments arguments)
{
    if (numberOf(arguments[1]) == 0)
        return {};
    if (arguments[0].kind == ValueKind::Integer && arguments[1].kind == ValueKind::Integer)
        return Value::ofInteger(arguments[1].integer == -1 ? 0 : arguments[0].integer % arguments[1].integer);
    return Value::ofReal(std::fmod(numberOf(arguments[0]), numberOf(arguments[1])));
}

template <int Direction>
Value extreme(Arguments arguments)
{
    ValueView best;
    for (const ValueView value : arguments) {
        if (!value.isNull() && (best.isNull() || compareValues(value, best) * Direction > 0))
            best = value;
    }
    return Value(best);
}

using Numbers = std::deque<double>;
using Statistic = std::optional<double> (*)(const Numbers&);

template <std::size_t Lost, bool Root>
std::optional<double> spread(const Numbers& numbers)
{
    if (numbers.size() <= Lost)
        return std::nullopt;
    const double mean = std::accumulate(numbers.begin(), numbers.end(), 0.0) / static_cast<double>(numbers.size());
    double squares = 0;
    for (const double number : numbers)
        squares += (number - mean) * (number - mean);
    const double variance = squares / static_cast<double>(numbers.size() - Lost);
    return Root ? std::sqrt(variance) : variance;
}

std::optional<double> median(const Numbers& numbers)
{
    if (numbers.empty())
        return std::nullopt;
    std::vector<double> sorted(numbers.begin(), numbers.end());
    std::sort(sorted.begin(), sorted.end());
    return (sorted[(sorted.size() - 1) / 2] + sorted[sorted.size() / 2]) / 2;
}

/// The state of one run of an aggregate. SQLite holds a zeroed pointer to it.
template <typename State>
State& stateOf(sqlite3_context* context)
{
    auto** state = static_cast<State**>(sqlite3_aggregate_context(context, sizeof(void*)));
    if (!*state)
        *state = new State();
    return **state;
}

void defineStatistic(const Connection& connection, const char* name, Statistic statistic)
{
    const auto add = [](sqlite3_context* context, int /*count*/, sqlite3_value** values) {
        if (const ValueView value = viewOf(values[0]); !value.isNull())
            stateOf<Numbers>(context).push_back(numberOf(value));
    };
    const auto remove = [](sqlite3_context* context, int /*count*/, sqlite3_value** values) {
        if (!viewOf(values[0]).isNull())
            stateOf<Numbers>(context).pop_front();
    };
    static constexpr auto current = [](sqlite3_context* context) {
        if (const auto result = reinterpret_cast<Statistic>(sqlite3_user_data(context))(stateOf<Numbers>(context)))
            sqlite3_result_double(context, *result);
    };
    const auto finish = [](sqlite3_context* context) {
        current(context);
        delete &stateOf<Numbers>(context);
    };
    sqlite3_create_window_function(connection.handle(), name, 1, SQLITE_UTF8, reinterpret_cast<void*>(statistic), add,
                                   finish, current, remove, nullptr);
}

// SQLite would quietly take the first row of a subquery that should have one.
void defineSingle(const Connection& connection)
{
    using Seen = std::optional<Value>;
    const auto add = [](sqlite3_context* context, int /*count*/, sqlite3_value** values) {
        Seen& seen = stateOf<Seen>(context);
        if (seen)
            sqlite3_result_error(context, "a subquery that stands for one value gives several rows", -1);
        seen = Value(viewOf(values[0]));
    };
    const auto finish = [](sqlite3_context* context) {
        const std::unique_ptr<Seen> seen(&stateOf<Seen>(context));
        setResult(context, seen->value_or(Value()).view());
    };
    sqlite3_create_function(connection.handle(), "jl_single", 1, SQLITE_UTF8, nullptr, nullptr, add, finish);
}

}  // namespace

void defineNumberFunctions(const Connection& connection)
{
    // SQLite's own reading of a decimal literal can be one bit off the value that a data file's has.
    defineStrict(connection, "jl_real", [](Arguments a) { return Value::ofReal(numberOf(a[0])); });
    defineStrict(connection, "jl_tidy", [](Arguments a) { return Value::ofReal(tidied(numberOf(a[0]))); });
    defineStrict(connection, "jl_exact", [](Arguments a) {
        return Value::ofReal(numberOf(ValueView::ofText(fmt::format("{:.{}f}", numberOf(a[0]), integerOf(a[1])))));
    });
    defineStrict(connection, "jl_cast",
                 [](Arguments a) { return convertTo(static_cast<Type>(a[1].integer), a[0]).value_or(Value()); });
    // For comparisons: what does not convert stays as it is, and so is equal to no value of that type.
    defineStrict(connection, "jl_coerce",
                 [](Arguments a) { return convertTo(static_cast<Type>(a[1].integer), a[0]).value_or(Value(a[0])); });
    defineStrict(connection, "jl_number",
                 [](Arguments a) { return Value(a[0].isText() ? parseNumber(a[0].bytes).value_or(a[0]) : a[0]); });
    defineStrict(connection, "jl_round",
                 [](Arguments a) { return rounded(a, [](double x) { return std::round(x); }); });
    defineStrict(connection, "jl_trunc",
                 [](Arguments a) { return rounded(a, [](double x) { return std::trunc(x); }); });
    defineStrict(connection, "jl_mod", remainder);
    defineStrict(connection, "jl_log", [](Arguments a) {
        const double result =
            a.size() == 1 ? std::log10(numberOf(a[0])) : std::log(numberOf(a[1])) / std::log(numberOf(a[0]));
        return std::isfinite(result) ? Value::ofReal(tidied(result)) : Value();
    });
    defineLenient(connection, "jl_greatest", extreme<1>);
    defineLenient(connection, "jl_least", extreme<-1>);
}

void defineAggregates(const Connection& connection)
{
    defineStatistic(connection, "jl_stddev_samp", spread<1, true>);
    defineStatistic(connection, "jl_stddev_pop", spread<0, true>);
    defineStatistic(connection, "jl_var_samp", spread<1, false>);
    defineStatistic(connection, "jl_var_pop", spread<0, false>);
    defineStatistic(connection, "jl_median", median);
    defineSingle(connection);
}

}  // namespace joinlens
