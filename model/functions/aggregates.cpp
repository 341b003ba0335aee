#include "model/base/text.h"
#include "model/functions/function_table.h"
#include "model/functions/merging_aggregator.h"
#include "model/types/composite.h"
#include "model/types/json_text.h"
#include "model/types/sum.h"

#include <cmath>

namespace joinlens {
namespace {

class Count final : public MergesAs<Count> {
public:
    void add(const Arguments& /*row*/) override { ++m_count; }
    bool removeOldest(const Arguments& /*row*/) override
    {
        --m_count;
        return true;
    }
    void merge(const Count& later) { m_count += later.m_count; }
    Value result(const SqlType& /*type*/) const override { return Value::ofInteger(m_count); }

private:
    std::int64_t m_count = 0;
};

template <bool Average>
class NumberSum final : public MergesAs<NumberSum<Average>> {
public:
    void add(const Arguments& row) override
    {
        if (row[0].isNumber())
            m_sum.add(row[0]);
        else
            m_sum.add(looseNumber(row[0]).view());
        m_scalesDiffer = m_scalesDiffer || (m_count > 0 && scaleOf(row[0]) != m_scale);
        m_scale = scaleOf(row[0]);
        ++m_count;
    }

    // Taking a float back would leave its rounding behind, and a decimal its scale.
    bool removeOldest(const Arguments& row) override
    {
        if (!m_sum.isExact() || m_scalesDiffer || !row[0].isNumber() || --m_count == 0)
            return false;
        m_sum.add(row[0], -1);
        return true;
    }

    void merge(const NumberSum& later)
    {
        m_sum.add(later.m_sum.value().view());
        m_count += later.m_count;
    }

    Value result(const SqlType& type) const override
    {
        if (m_count == 0)
            return {};
        const Value sum = m_sum.value();
        if (!Average)
            return m_sum.isExact() || type == TypeKind::Decimal ? converted(sum.view(), {}, type) : sum;
        if (type == TypeKind::Decimal)
            return (Decimal::of(sum.view()) / Decimal(m_count)).value();
        return Value::ofReal(sum.view().number() / static_cast<double>(m_count));
    }

private:
    static std::size_t scaleOf(ValueView number)
    {
        return number.bytes.size() - std::min(number.bytes.find('.'), number.bytes.size());
    }

    Sum m_sum;
    std::int64_t m_count = 0;
    std::size_t m_scale = 0;
    bool m_scalesDiffer = false;
};

template <bool Average>
class IntervalSum final : public MergesAs<IntervalSum<Average>> {
public:
    void add(const Arguments& row) override
    {
        m_sum = m_sum + row.interval(0);
        ++m_count;
    }
    void merge(const IntervalSum& later)
    {
        m_sum = m_sum + later.m_sum;
        m_count += later.m_count;
    }
    Value result(const SqlType& /*type*/) const override
    {
        return m_count == 0 ? Value() : Value::ofText(formatInterval(Average ? m_sum / m_count : m_sum));
    }

private:
    Interval m_sum;
    double m_count = 0;
};

/// Of equal values, the last counts.
template <int Direction>
class Extreme final : public MergesAs<Extreme<Direction>> {
public:
    void add(const Arguments& row) override
    {
        Value key = row.key(0);
        if (m_best.isNull() || compareValues(key.view(), m_key.view()) * Direction >= 0) {
            m_key = std::move(key);
            m_best = Value(row[0]);
            m_rowsBeforeBest = m_rows;
        }
        ++m_rows;
    }
    bool removeOldest(const Arguments& /*row*/) override
    {
        --m_rows;
        return --m_rowsBeforeBest >= 0;
    }
    void merge(const Extreme& later)
    {
        if (!later.m_best.isNull()
            && (m_best.isNull() || compareValues(later.m_key.view(), m_key.view()) * Direction >= 0)) {
            m_key = later.m_key;
            m_best = later.m_best;
        }
    }
    Value result(const SqlType& /*type*/) const override { return m_best; }

private:
    Value m_key;
    Value m_best;
    std::int64_t m_rows = 0;
    std::int64_t m_rowsBeforeBest = 0;
};

/// Combines each value with the result so far.
template <Value (*Combine)(ValueView sofar, const Arguments& row)>
class Fold final : public MergesAs<Fold<Combine>> {
public:
    void add(const Arguments& row) override
    {
        m_value = m_value.isNull() ? Value(row[0]) : Combine(m_value.view(), row);
    }
    void merge(const Fold& later)
    {
        if (!later.m_value.isNull())
            add(Arguments(std::array{later.m_value.view()}, CallTypes()));
    }
    Value result(const SqlType& /*type*/) const override { return m_value; }

private:
    Value m_value;
};

Value first(ValueView sofar, const Arguments& /*row*/)
{
    return Value(sofar);
}

Value realSum(ValueView sofar, const Arguments& row)
{
    return Value::ofReal(static_cast<float>(sofar.number() + row.real(0)));
}

Value bitsOfAll(ValueView sofar, const Arguments& row)
{
    return Value::ofInteger(sofar.integer & row.integer(0));
}

Value bitsOfAny(ValueView sofar, const Arguments& row)
{
    return Value::ofInteger(sofar.integer | row.integer(0));
}

class JoinedText final : public Aggregator {
public:
    void add(const Arguments& row) override
    {
        if (m_text)
            m_text->append(row.size() > 1 ? row.text(1) : ",").append(row.text(0));
        else
            m_text = row.text(0);
    }
    Value result(const SqlType& type) const override
    {
        if (!m_text)
            return {};
        return Value(type == TypeKind::Blob ? ValueView::ofBlob(*m_text) : ValueView::ofText(*m_text));
    }

private:
    std::optional<std::string> m_text;
};

class Collected final : public Aggregator {
public:
    void add(const Arguments& row) override { m_values.emplace_back(row[0]); }
    Value result(const SqlType& type) const override
    {
        return m_values.empty() ? Value() : compositeOf(m_values, type);
    }

private:
    std::vector<Value> m_values;
};

class CollectedJson final : public Aggregator {
public:
    void add(const Arguments& row) override
    {
        const bool onOwnLine = !row[0].isNull() && (row.type(0) == TypeKind::Row || row.type(0) == TypeKind::Array);
        if (!m_json.empty())
            m_json += onOwnLine ? ", \n " : ", ";
        m_json += jsonOfValue(row[0], row.type(0));
    }
    Value result(const SqlType& type) const override
    {
        return m_json.empty() ? Value() : converted(ValueView::ofText("[" + m_json + "]"), TypeKind::Json, type);
    }

private:
    std::string m_json;
};

/// SQLite's TOTAL.
class FloatTotal final : public MergesAs<FloatTotal> {
public:
    void add(const Arguments& row) override { m_total += row[0].isNull() ? 0 : row.real(0); }
    void merge(const FloatTotal& later) { m_total += later.m_total; }
    Value result(const SqlType& /*type*/) const override { return Value::ofReal(m_total); }

private:
    double m_total = 0;
};

}  // namespace

void addAggregates(FunctionTable& table)
{
    constexpr NullRule skips = NullRule::SkipsRow;
    const AggregatorMaker sum = make<NumberSum<false>>;
    const AggregatorMaker average = make<NumberSum<true>>;
    table.aggregate("count", NullRule::Counts, {{"any? -> bigint", make<Count>}});
    table.aggregate("sum", skips,
                    {{"int -> bigint", sum},
                     {"bigint -> numeric", sum},
                     {"numeric -> numeric", sum},
                     {"double -> double", sum},
                     {"real -> real", make<Fold<realSum>>},
                     {"money -> money", sum},
                     {"loose -> loose", sum},
                     {"interval -> interval", make<IntervalSum<false>>}});
    table.aggregate("avg", skips,
                    {{"bigint -> numeric", average},
                     {"numeric -> numeric", average},
                     {"double -> double", average},
                     {"interval -> interval", make<IntervalSum<true>>}});
    table.aggregate("min", skips, {{"T -> T", make<Extreme<-1>>}});
    table.aggregate("max", skips, {{"T -> T", make<Extreme<1>>}});
    table.aggregate("bool_and", skips, {{"boolean -> boolean", make<Fold<bitsOfAll>>}});
    table.aggregate("bool_or", skips, {{"boolean -> boolean", make<Fold<bitsOfAny>>}});
    table.aggregate("bit_and", skips, {{"whole -> whole", make<Fold<bitsOfAll>>}});
    table.aggregate("bit_or", skips, {{"whole -> whole", make<Fold<bitsOfAny>>}});
    table.aggregate("string_agg", skips,
                    {{"text, text? -> text", make<JoinedText>}, {"blob, blob -> blob", make<JoinedText>}});
    table.aggregate("array_agg", NullRule::Unknown, {{"T -> T[]", make<Collected>}});
    table.aggregate("json_agg", NullRule::Unknown, {{"any -> json", make<CollectedJson>}});
    table.aggregate("jsonb_agg", NullRule::Unknown, {{"any -> jsonb", make<CollectedJson>}});
    table.aggregate("any_value", NullRule::Unknown, {{"T -> T", make<Fold<first>>}});
    table.aggregate("total", NullRule::Unknown, {{"double -> double", make<FloatTotal>}});
    table.aggregate("grouping", NullRule::Unknown, {{"any... -> int", InOwnStep()}});
    // These are known only so that nothing takes them for functions of one row.
    for (const char* name : {"collect_list",
                             "collect_set",
                             "topk",
                             "histogram",
                             "percentile",
                             "percentile_approx",
                             "approx_count_distinct",
                             "count_distinct",
                             "intersect_count",
                             "json_object_agg",
                             "jsonb_object_agg",
                             "xmlagg",
                             "bit_xor",
                             "range_agg",
                             "regr_avgx",
                             "regr_avgy",
                             "regr_count",
                             "regr_intercept",
                             "regr_r2",
                             "regr_slope",
                             "regr_sxx",
                             "regr_sxy",
                             "regr_syy"})
        table.aggregate(name, NullRule::Unknown, {{"any... -> any"}});
}

}  // namespace joinlens
