// Variances, correlations and percentiles.

#include "model/functions/function_table.h"
#include "model/functions/merging_aggregator.h"
#include "model/types/composite.h"
#include "model/types/sum.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

namespace joinlens {
namespace {

/// `Lost` is 1 for a sample, and 0 for a whole population.
template <int Lost, bool Root>
class ExactSpread final : public MergesAs<ExactSpread<Lost, Root>> {
public:
    void add(const Arguments& row) override { change(row, 1); }

    bool removeOldest(const Arguments& row) override
    {
        change(row, -1);
        return true;
    }

    void merge(const ExactSpread& later)
    {
        m_sum.add(later.m_sum.value().view());
        m_squares.add(later.m_squares.value().view());
        m_count += later.m_count;
        for (const auto& [scale, count] : later.m_countsByScale)
            m_countsByScale[scale] += count;
    }

    Value result(const SqlType& /*type*/) const override
    {
        if (m_count <= Lost)
            return {};
        // A number that was taken back leaves only zeros behind.
        const int scale = m_countsByScale.rbegin()->first;
        const Decimal sum = m_sum.exactPart().rounded(scale);
        const Decimal deviations = Decimal(m_count) * m_squares.exactPart().rounded(2 * scale) - sum * sum;
        if (deviations.sign() == 0)
            return Decimal().value();
        const Decimal variance = deviations / Decimal(m_count * (m_count - Lost));
        return (Root ? squareRoot(variance, variance.scale()) : variance).value();
    }

private:
    void change(const Arguments& row, int times)
    {
        int scale = 0;
        if (row[0].kind == ValueKind::Integer && row[0].integer != INT64_MIN) {
            m_sum.add(row[0], times);
            m_squares.add(row[0], times * row[0].integer);
        } else {
            const Decimal number = row.decimal(0);
            scale = number.scale();
            m_sum.add(number.value().view(), times);
            m_squares.add((number * number).value().view(), times);
        }
        if ((m_countsByScale[scale] += times) == 0)
            m_countsByScale.erase(scale);
        m_count += times;
    }

    Sum m_sum;
    Sum m_squares;
    std::int64_t m_count = 0;
    std::map<int, std::int64_t> m_countsByScale;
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

    void merge(const Moments& later)
    {
        if (count > 0 && later.count > 0) {
            const double dx = sumX / count - later.sumX / later.count;
            const double dy = sumY / count - later.sumY / later.count;
            const double weight = count * later.count / (count + later.count);
            xx += weight * dx * dx;
            xy += weight * dx * dy;
            yy += weight * dy * dy;
        }
        count += later.count;
        sumX += later.sumX;
        sumY += later.sumY;
        xx += later.xx;
        xy += later.xy;
        yy += later.yy;
    }
};

/// Of one argument with itself, or of two.
template <int Lost, bool Root>
class FloatSpread final : public MergesAs<FloatSpread<Lost, Root>> {
public:
    void add(const Arguments& row) override
    {
        if (!row[row.size() - 1].isNull())
            m_moments.add(row.real(0), row.real(row.size() - 1));
    }
    void merge(const FloatSpread& later) { m_moments.merge(later.m_moments); }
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

class Correlation final : public MergesAs<Correlation> {
public:
    void add(const Arguments& row) override
    {
        if (!row[1].isNull())
            m_moments.add(row.real(0), row.real(1));
    }
    void merge(const Correlation& later) { m_moments.merge(later.m_moments); }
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

/// It keeps the lesser and the greater half apart, so that a window's frame can ask after each row.
class Median final : public Aggregator {
public:
    void add(const Arguments& row) override
    {
        Value value(row[0]);
        halfFor(value).insert(std::move(value));
        balance();
    }
    bool removeOldest(const Arguments& row) override
    {
        const Value value(row[0]);
        Half& half = halfFor(value);
        half.erase(half.find(value));
        balance();
        return true;
    }
    Value result(const SqlType& type) const override
    {
        if (m_lesser.size() > m_greater.size())
            return *m_lesser.rbegin();
        return m_lesser.empty() ? Value() : interpolated({*m_lesser.rbegin(), *m_greater.begin()}, 0.5, type);
    }

private:
    struct IsLess {
        bool operator()(const Value& a, const Value& b) const { return compareValues(a.view(), b.view()) < 0; }
    };
    using Half = std::multiset<Value, IsLess>;

    Half& halfFor(const Value& value)
    {
        return m_lesser.empty() || !IsLess()(*m_lesser.rbegin(), value) ? m_lesser : m_greater;
    }
    void balance()
    {
        if (m_lesser.size() > m_greater.size() + 1)
            m_greater.insert(m_greater.begin(), m_lesser.extract(std::prev(m_lesser.end())));
        else if (m_lesser.size() < m_greater.size())
            m_lesser.insert(m_lesser.end(), m_greater.extract(m_greater.begin()));
    }

    Half m_lesser;  // With the middle value, if there is one.
    Half m_greater;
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
