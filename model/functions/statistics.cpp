// Variances, correlations and percentiles.

#include "model/functions/function_table.h"
#include "model/types/composite.h"
#include "model/types/sum.h"

#include <algorithm>
#include <cmath>

namespace joinlens {
namespace {

/// `Lost` is 1 for a sample, and 0 for a whole population.
template <int Lost, bool Root>
class ExactSpread final : public Aggregator {
public:
    void add(const Arguments& row) override
    {
        const Decimal number = row.decimal(0);
        m_sum.add(number.value().view());
        m_squares.add((number * number).value().view());
        ++m_count;
    }

    Value result(const SqlType& /*type*/) const override
    {
        if (m_count <= Lost)
            return {};
        const Decimal sum = m_sum.exactPart();
        const Decimal deviations = Decimal(m_count) * m_squares.exactPart() - sum * sum;
        if (deviations.sign() == 0)
            return Decimal().value();
        const Decimal variance = deviations / Decimal(m_count * (m_count - Lost));
        return (Root ? squareRoot(variance, variance.scale()) : variance).value();
    }

private:
    Sum m_sum;
    Sum m_squares;
    std::int64_t m_count = 0;
};

/// Sums of products of deviations from the means, updated row by row as Youngs and Cramer describe.
struct Moments {
    double count = 0;
    double sumX = 0;
    double sumY = 0;
    double xx = 0;
    double xy = 0;
    double yy = 0;

    void add(double x, double y)
    {
        count += 1;
        sumX += x;
        sumY += y;
        const double dx = x * count - sumX;
        const double dy = y * count - sumY;
        const double pairs = std::max(count * (count - 1), 1.0);
        xx += dx * dx / pairs;
        xy += dx * dy / pairs;
        yy += dy * dy / pairs;
    }
};

/// Of one argument with itself, or of two.
template <int Lost, bool Root>
class FloatSpread final : public Aggregator {
public:
    void add(const Arguments& row) override
    {
        if (!row[row.size() - 1].isNull())
            m_moments.add(row.real(0), row.real(row.size() - 1));
    }
    Value result(const SqlType& /*type*/) const override
    {
        if (m_moments.count <= Lost)
            return {};
        const double covariance = m_moments.xy / (m_moments.count - Lost);
        return Value::ofReal(Root ? std::sqrt(covariance) : covariance);
    }

private:
    Moments m_moments;
};

class Correlation final : public Aggregator {
public:
    void add(const Arguments& row) override
    {
        if (!row[1].isNull())
            m_moments.add(row.real(0), row.real(1));
    }
    Value result(const SqlType& /*type*/) const override
    {
        const double spread = std::sqrt(m_moments.xx * m_moments.yy);
        return spread == 0 ? Value() : Value::ofReal(m_moments.xy / spread);
    }

private:
    Moments m_moments;
};

Value interpolated(const std::vector<Value>& sorted, double fraction, const SqlType& type)
{
    const double place = fraction * static_cast<double>(sorted.size() - 1);
    const Value& low = sorted[static_cast<std::size_t>(std::floor(place))];
    const Value& high = sorted[static_cast<std::size_t>(std::ceil(place))];
    const double part = place - std::floor(place);
    if (part == 0)
        return low;
    if (type != TypeKind::Interval)
        return Value::ofReal(low.view().number() + (high.view().number() - low.view().number()) * part);
    const Interval start = storedInterval(low.view());
    return Value::ofText(formatInterval(start + (storedInterval(high.view()) + -start) * part));
}

/// Its rows come in the order of WITHIN GROUP. The second argument is a fraction, or an array of them.
template <bool Continuous>
class Percentile final : public Aggregator {
public:
    void add(const Arguments& row) override
    {
        m_sorted.emplace_back(row[0]);
        m_fractions = Value(row[1]);
    }

    Value result(const SqlType& type) const override
    {
        if (!m_fractions.view().isText())
            return at(m_fractions.view(), type);
        std::vector<Value> results = partsOf(m_fractions.view(), SqlType::of(TypeKind::Array, TypeKind::Float));
        for (Value& result : results)
            result = at(result.view(), type.element());
        return compositeOf(results, type);
    }

private:
    Value at(ValueView fraction, const SqlType& type) const
    {
        if (fraction.isNull())
            return {};
        if (!(fraction.number() >= 0 && fraction.number() <= 1))
            throw ValueError("a percentile must be between 0 and 1");
        if (Continuous)
            return interpolated(m_sorted, fraction.number(), type);
        const double rank = std::ceil(fraction.number() * static_cast<double>(m_sorted.size()));
        return m_sorted[static_cast<std::size_t>(std::max(rank, 1.0)) - 1];
    }

    std::vector<Value> m_sorted;
    Value m_fractions;
};

class Median final : public Aggregator {
public:
    void add(const Arguments& row) override { m_values.emplace_back(row[0]); }
    Value result(const SqlType& type) const override
    {
        std::vector<Value> sorted = m_values;
        std::ranges::sort(sorted, [](const Value& a, const Value& b) { return compareValues(a.view(), b.view()) < 0; });
        return sorted.empty() ? Value() : interpolated(sorted, 0.5, type);
    }

private:
    std::vector<Value> m_values;
};

/// Its rows come sorted, so equal values are neighbours.
class Mode final : public Aggregator {
public:
    void add(const Arguments& row) override
    {
        const Value key = row.key(0);
        if (m_run == 0 || compareValues(key.view(), m_key.view()) != 0) {
            m_key = key;
            m_current = Value(row[0]);
            m_run = 0;
        }
        if (++m_run > m_longestRun) {
            m_longestRun = m_run;
            m_commonest = m_current;
        }
    }
    Value result(const SqlType& /*type*/) const override { return m_commonest; }

private:
    Value m_key;
    Value m_current;
    Value m_commonest;
    std::size_t m_run = 0;
    std::size_t m_longestRun = 0;
};

template <int Lost, bool Root>
void addSpread(FunctionTable& table, std::string_view name)
{
    table.aggregate(name, NullRule::SkipsRow,
                    {{"bigint -> numeric", make<ExactSpread<Lost, Root>>},
                     {"numeric -> numeric", make<ExactSpread<Lost, Root>>},
                     {"double -> double", make<FloatSpread<Lost, Root>>}});
}

void addWithinGroup(FunctionTable& table, std::string_view name, std::initializer_list<Signature> signatures)
{
    table.aggregate(name, NullRule::SkipsRow, signatures);
    table.last().withinGroup = true;
}

}  // namespace

void addStatistics(FunctionTable& table)
{
    addSpread<1, true>(table, "stddev_samp");
    addSpread<0, true>(table, "stddev_pop");
    addSpread<1, false>(table, "var_samp");
    addSpread<0, false>(table, "var_pop");
    table.aggregate("covar_samp", NullRule::SkipsRow, {{"double, double -> double", make<FloatSpread<1, false>>}});
    table.aggregate("covar_pop", NullRule::SkipsRow, {{"double, double -> double", make<FloatSpread<0, false>>}});
    table.aggregate("corr", NullRule::SkipsRow, {{"double, double -> double", make<Correlation>}});
    table.aggregate("median", NullRule::SkipsRow, {{"double -> double", make<Median>}});

    const AggregatorMaker continuous = make<Percentile<true>>;
    const AggregatorMaker discrete = make<Percentile<false>>;
    addWithinGroup(table, "percentile_cont",
                   {{"double, double -> double", continuous},
                    {"interval, double -> interval", continuous},
                    {"double, double[] -> double[]", continuous}});
    addWithinGroup(table, "percentile_disc", {{"T, double -> T", discrete}, {"T, double[] -> T[]", discrete}});
    addWithinGroup(table, "mode", {{"T -> T", make<Mode>}});
}

}  // namespace joinlens
