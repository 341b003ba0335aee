#include "model/query/functions.h"

#include "model/sql/text.h"

#include <algorithm>
#include <unordered_map>

namespace joinlens {

namespace {

constexpr int many = 100'000;

struct Returns {
    ResultRule rule;
    Type type = Type::Unknown;
};
constexpr Returns first{ResultRule::First};
constexpr Returns last{ResultRule::Last};
constexpr Returns common{ResultRule::Common};
constexpr Returns integer{ResultRule::Fixed, Type::Integer};
constexpr Returns decimal{ResultRule::Fixed, Type::Decimal};
constexpr Returns text{ResultRule::Fixed, Type::Text};
constexpr Returns boolean{ResultRule::Fixed, Type::Boolean};
constexpr Returns date{ResultRule::Fixed, Type::Date};
constexpr Returns timestamp{ResultRule::Fixed, Type::Timestamp};

/// Adds functions that share a kind, a rule for NULL and an expected argument.
struct Family {
    std::vector<Function>& all;
    FunctionKind kind;
    NullRule nulls;
    Type expects = Type::Unknown;

    void operator()(std::string_view name, int fewest, int most, Returns returns, std::string_view runAs) const
    {
        all.push_back({name, kind, fewest, most, nulls, returns.rule, returns.type, expects, runAs});
    }
    void operator()(std::string_view name, int fewest, int most, Returns returns) const
    {
        (*this)(name, fewest, most, returns, name);
    }
};

void addNumberFunctions(std::vector<Function>& all)
{
    const Family add{all, FunctionKind::Scalar, NullRule::Strict, Type::Integer};
    for (const char* name : {"abs", "floor", "ceil"})
        add(name, 1, 1, first);
    for (const char* name :
         {"sqrt", "exp", "ln", "log10", "log2", "sin", "cos", "tan", "asin", "acos", "atan", "degrees", "radians"})
        add(name, 1, 1, decimal);
    add("sign", 1, 1, integer);
    add("round", 1, 2, first, "jl_round");
    add("trunc", 1, 2, first, "jl_trunc");
    add("mod", 2, 2, common, "jl_mod");
    add("power", 2, 2, decimal);
    add("atan2", 2, 2, decimal);
    add("log", 1, 2, decimal, "jl_log");
    add("pi", 0, 0, decimal);
    add("chr", 1, 1, text, "jl_chr");
    add("make_date", 3, 3, date, "jl_make_date");
}

void addTextFunctions(std::vector<Function>& all)
{
    const Family add{all, FunctionKind::Scalar, NullRule::Strict, Type::Text};
    add("upper", 1, 1, text, "jl_upper");
    add("lower", 1, 1, text, "jl_lower");
    add("initcap", 1, 1, text, "jl_initcap");
    add("reverse", 1, 1, text, "jl_reverse");
    add("md5", 1, 1, text, "jl_md5");
    add("length", 1, 1, integer);
    add("ascii", 1, 1, integer, "unicode");
    for (const char* name : {"trim", "ltrim", "rtrim"})
        add(name, 1, 2, text);
    add("substring", 2, 3, text, "jl_substring");
    add("replace", 3, 3, text, "jl_replace");
    add("translate", 3, 3, text, "jl_translate");
    add("left", 2, 2, text, "jl_left");
    add("right", 2, 2, text, "jl_right");
    add("lpad", 2, 3, text, "jl_lpad");
    add("rpad", 2, 3, text, "jl_rpad");
    add("repeat", 2, 2, text, "jl_repeat");
    add("split_part", 3, 3, text, "jl_split_part");
    add("regexp_replace", 3, 4, text, "jl_regexp_replace");
    add("regexp_like", 2, 2, boolean, "jl_regexp");
    add("starts_with", 2, 2, boolean, "jl_starts_with");
    add("strpos", 2, 2, integer, "instr");
    add("position", 2, 2, integer, "jl_position");
    add("to_date", 1, 2, date, "jl_to_date");
}

void addDateFunctions(std::vector<Function>& all)
{
    const Family ofDate{all, FunctionKind::Scalar, NullRule::Strict, Type::Date};
    ofDate("year", 1, 1, integer, "jl_year");
    ofDate("quarter", 1, 1, integer, "jl_quarter");
    ofDate("month", 1, 1, integer, "jl_month");
    ofDate("week", 1, 1, integer, "jl_week");
    ofDate("day", 1, 1, integer, "jl_day");
    ofDate("dayofyear", 1, 1, integer, "jl_doy");
    ofDate("hour", 1, 1, integer, "jl_hour");
    ofDate("minute", 1, 1, integer, "jl_minute");
    ofDate("second", 1, 1, integer, "jl_second");
    ofDate("date", 1, many, date);
    ofDate("datetime", 1, many, timestamp);
    ofDate("julianday", 1, many, decimal);
    ofDate("to_char", 2, 2, text, "jl_to_char");

    const Family withUnit{all, FunctionKind::Scalar, NullRule::Strict};
    withUnit("extract", 2, 2, integer, "jl_extract");
    withUnit("date_trunc", 2, 2, timestamp, "jl_date_trunc");
    withUnit("date_ceil", 2, 2, timestamp, "jl_date_ceil");
    withUnit("timestampadd", 3, 3, last, "jl_timestampadd");
    withUnit("timestampdiff", 3, 3, integer, "jl_timestampdiff");
    withUnit("datediff", 2, 3, integer, "jl_datediff");
    withUnit("strftime", 2, many, text);
}

void addNullHandlingFunctions(std::vector<Function>& all)
{
    const auto with = [&all](NullRule rule) { return Family{all, FunctionKind::Scalar, rule}; };
    with(NullRule::FirstNonNull)("coalesce", 1, many, common);
    with(NullRule::FirstNonNull)("ifnull", 2, 2, common);
    with(NullRule::FirstNonNull)("as_value", 1, 1, first, "coalesce");
    with(NullRule::AnyNonNull)("greatest", 1, many, common, "jl_greatest");
    with(NullRule::AnyNonNull)("least", 1, many, common, "jl_least");
    with(NullRule::NeverNull)("concat", 1, many, text, "jl_concat");
    with(NullRule::NullIf)("nullif", 2, 2, first);
    with(NullRule::Choice)("if", 3, 3, common, "iif");
    with(NullRule::Unknown)("concat_ws", 2, many, text, "jl_concat_ws");
    with(NullRule::Unknown)("typeof", 1, 1, text);
    with(NullRule::Unknown)("printf", 1, many, text);
    with(NullRule::Volatile)("random", 0, 0, decimal, "jl_random");
    with(NullRule::Volatile)("current_date", 0, 0, date, "date");
    with(NullRule::Volatile)("current_timestamp", 0, 0, timestamp, "datetime");
    with(NullRule::Volatile)("current_time", 0, 0, {ResultRule::Fixed, Type::Time}, "time");
}

void addAggregates(std::vector<Function>& all)
{
    Family{all, FunctionKind::Aggregate, NullRule::Counts}("count", 0, 1, integer);
    const Family ofNumbers{all, FunctionKind::Aggregate, NullRule::SkipsRow, Type::Integer};
    ofNumbers("sum", 1, 1, first);
    ofNumbers("avg", 1, 1, decimal);
    ofNumbers("stddev_samp", 1, 1, decimal, "jl_stddev_samp");
    ofNumbers("stddev_pop", 1, 1, decimal, "jl_stddev_pop");
    ofNumbers("var_samp", 1, 1, decimal, "jl_var_samp");
    ofNumbers("var_pop", 1, 1, decimal, "jl_var_pop");
    ofNumbers("median", 1, 1, decimal, "jl_median");
    const Family ofAny{all, FunctionKind::Aggregate, NullRule::SkipsRow};
    ofAny("min", 1, 1, first);
    ofAny("max", 1, 1, first);
    ofAny("bool_and", 1, 1, boolean, "min");
    ofAny("bool_or", 1, 1, boolean, "max");
    ofAny("string_agg", 1, 2, text, "group_concat");
    const Family other{all, FunctionKind::Aggregate, NullRule::Unknown};
    other("any_value", 1, 1, first, "min");
    other("total", 1, 1, decimal);
    for (const char* name : {"array_agg", "json_agg", "collect_list", "collect_set", "topk", "histogram", "percentile",
                             "percentile_approx", "percentile_cont", "percentile_disc", "corr", "covar_pop",
                             "covar_samp", "approx_count_distinct", "count_distinct", "intersect_count", "grouping"})
        other(name, 1, many, {ResultRule::Fixed}, "");
}

void addWindowFunctions(std::vector<Function>& all)
{
    const Family add{all, FunctionKind::Window, NullRule::Unknown};
    for (const char* name : {"row_number", "rank", "dense_rank"})
        add(name, 0, 0, integer);
    add("percent_rank", 0, 0, decimal);
    add("cume_dist", 0, 0, decimal);
    add("ntile", 1, 1, integer);
    add("lag", 1, 3, first);
    add("lead", 1, 3, first);
    add("first_value", 1, 1, first);
    add("last_value", 1, 1, first);
    add("nth_value", 2, 2, first);
}

// Those that only ksqlDB has, or that mean something else there. The replay computes its aggregates.
const std::vector<Function>& ksqldbFunctions()
{
    static const std::vector<Function> functions = [] {
        constexpr Returns structured{ResultRule::Fixed, Type::Structured};
        std::vector<Function> all;
        const Family strict{all, FunctionKind::Scalar, NullRule::Strict};
        strict("substring", 2, 3, text, "jl_java_substring");
        strict("round", 1, 1, integer, "jl_java_round");

        strict("split", 2, 2, structured, "jl_split");
        strict("array_length", 1, 1, integer, "jl_array_length");
        strict("map_keys", 1, 1, structured, "jl_map_keys");
        strict("map_values", 1, 1, structured, "jl_map_values");
        strict("extractjsonfield", 2, 2, text, "jl_json_field");
        strict("regexp_extract", 2, 3, text, "jl_regexp_extract");
        strict("timestamptostring", 2, 3, text, "jl_java_format");
        strict("format_timestamp", 2, 3, text, "jl_java_format");
        strict("format_date", 2, 2, text, "jl_java_format");
        strict("stringtotimestamp", 2, 3, integer, "jl_java_parse_millis");
        strict("parse_timestamp", 2, 3, timestamp, "jl_java_parse");
        strict("from_unixtime", 1, 1, timestamp, "jl_from_millis");
        strict("unix_timestamp", 1, 1, integer, "jl_to_millis");
        const Family lenient{all, FunctionKind::Scalar, NullRule::Unknown};
        lenient("array_contains", 2, 2, boolean, "jl_array_contains");
        lenient("array", 0, many, structured, "jl_array");
        lenient("struct", 0, many, structured, "jl_object");
        lenient("map", 0, many, structured, "jl_object");
        const Family aggregate{all, FunctionKind::Aggregate, NullRule::Unknown};
        aggregate("latest_by_offset", 1, 1, first, "");
        aggregate("earliest_by_offset", 1, 1, first, "");
        aggregate("count_distinct", 1, 1, integer, "");
        aggregate("collect_list", 1, 1, structured, "");
        aggregate("collect_set", 1, 1, structured, "");
        aggregate("topk", 2, 2, structured, "");
        aggregate("windowstart", 0, 0, integer, "");
        aggregate("windowend", 0, 0, integer, "");
        return all;
    }();
    return functions;
}

const std::unordered_map<std::string_view, const Function*>& functionsByName()
{
    static const std::vector<Function> functions = [] {
        std::vector<Function> all;
        addNumberFunctions(all);
        addTextFunctions(all);
        addDateFunctions(all);
        addNullHandlingFunctions(all);
        addAggregates(all);
        addWindowFunctions(all);
        return all;
    }();
    static const std::unordered_map<std::string_view, const Function*> byName = [] {
        std::unordered_map<std::string_view, const Function*> names;
        for (const Function& function : functions)
            names[function.name] = &function;
        const std::vector<std::pair<std::string_view, std::string_view>> synonyms = {
            {"ceiling", "ceil"},
            {"truncate", "trunc"},
            {"pow", "power"},
            {"char", "chr"},
            {"ucase", "upper"},
            {"lcase", "lower"},
            {"len", "length"},
            {"char_length", "length"},
            {"character_length", "length"},
            {"btrim", "trim"},
            {"substr", "substring"},
            {"instr", "strpos"},
            {"locate", "position"},
            {"charindex", "position"},
            {"dayofmonth", "day"},
            {"date_part", "extract"},
            {"datepart", "extract"},
            {"dateadd", "timestampadd"},
            {"nvl", "ifnull"},
            {"iif", "if"},
            {"iff", "if"},
            {"rand", "random"},
            {"curdate", "current_date"},
            {"now", "current_timestamp"},
            {"getdate", "current_timestamp"},
            {"localtimestamp", "current_timestamp"},
            {"stddev", "stddev_samp"},
            {"variance", "var_samp"},
            {"every", "bool_and"},
            {"group_concat", "string_agg"},
            {"listagg", "string_agg"},
        };
        for (const auto& [synonym, name] : synonyms)
            names[synonym] = names.at(name);
        return names;
    }();
    return byName;
}

}  // namespace

const Function* findFunction(std::string_view name, Dialect dialect, std::optional<int> arguments)
{
    const std::string lower = asciiLower(name);
    for (std::size_t i = 0; dialect == Dialect::Ksqldb && i < ksqldbFunctions().size(); ++i) {
        const Function& function = ksqldbFunctions()[i];
        if (function.name == lower && arguments.value_or(0) <= function.mostArguments)
            return &function;
    }
    const auto found = functionsByName().find(lower);
    return found == functionsByName().end() ? nullptr : found->second;
}

}  // namespace joinlens
