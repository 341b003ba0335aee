#include "model/functions/function_table.h"

namespace joinlens {
namespace {

/// From `value` on, while it has not passed `last`. `next` gives nothing at the end of a type's range.
template <typename T, typename Next, typename ToValue>
void series(std::optional<T> value, ValueView last, int direction, const Next& next, const ToValue& toValue,
            const RowSink& add)
{
    if (direction == 0)
        throw ValueError("the step of a series cannot be zero");
    for (; value; value = next(*value)) {
        const Value current = toValue(*value);
        if (compareValues(current.view(), last) * direction > 0)
            return;
        add({current});
    }
}

int signOf(std::int64_t number)
{
    return static_cast<int>(std::clamp<std::int64_t>(number, -1, 1));
}

void integers(const Arguments& a, const RowSink& add)
{
    const std::int64_t step = a.size() > 2 ? a.integer(2) : 1;
    const auto next = [step](std::int64_t value) {
        return __builtin_add_overflow(value, step, &value) ? std::nullopt : std::optional(value);
    };
    series(std::optional(a.integer(0)), ValueView::ofInteger(a.integer(1)), signOf(step), next, Value::ofInteger, add);
}

void decimals(const Arguments& a, const RowSink& add)
{
    const Decimal step = a.size() > 2 ? a.decimal(2) : Decimal(1);
    const auto next = [&step](const Decimal& value) { return value + step; };
    series(std::optional(a.decimal(0)), a[1], step.sign(), next, std::mem_fn(&Decimal::value), add);
}

void instants(const Arguments& a, const RowSink& add)
{
    if (!isFinite(a.instant(0)) || !isFinite(a.instant(1)))
        throw ValueError("a series to or from infinity has no end");
    const auto next = [step = a.interval(2)](Micros value) { return shifted(value, step); };
    const auto toValue = [](Micros value) { return Value::ofText(formatTimestamp(value)); };
    series(std::optional(a.instant(0)), toValue(a.instant(1)).view(), signOf(a.interval(2).length()), next, toValue,
           add);
}

}  // namespace

void addSeriesFunctions(FunctionTable& table)
{
    table.add("generate_series", FunctionKind::Table, NullRule::Strict,
              {{"whole, whole, whole? -> whole", integers},
               {"numeric, numeric, numeric? -> numeric", decimals},
               {"timestamptz, timestamptz, interval -> timestamptz", instants},
               {"timestamp, timestamp, interval -> timestamp", instants}});
    // These are known only so that nothing takes them for functions of one value.
    for (const char* name :
         {"explode", "explode_outer", "posexplode", "flatten", "json_to_recordset", "jsonb_to_recordset",
          "json_populate_recordset", "jsonb_populate_recordset", "jsonb_path_query"})
        table.add(name, FunctionKind::Table, NullRule::Unknown, {{"any?... -> any"}});
}

}  // namespace joinlens
