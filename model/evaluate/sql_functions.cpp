#include "model/evaluate/sql_functions.h"

#include <QVarLengthArray>

#include <sqlite3.h>

#include <algorithm>

namespace joinlens {

namespace {

template <bool Strict>
void invoke(sqlite3_context* context, int count, sqlite3_value** values)
{
    QVarLengthArray<ValueView, 4> arguments;
    for (int i = 0; i < count; ++i) {
        arguments.push_back(viewOf(values[i]));
        if (Strict && arguments.back().isNull())
            return;
    }
    try {
        const auto function = reinterpret_cast<ScalarFunction>(sqlite3_user_data(context));
        setResult(context, function(Arguments(arguments.data(), count)).view());
    } catch (const std::exception& error) {
        sqlite3_result_error(context, error.what(), -1);
    }
}

template <bool Strict>
void define(const Connection& connection, const char* name, ScalarFunction function)
{
    sqlite3_create_function(connection.handle(), name, -1, SQLITE_UTF8 | SQLITE_DETERMINISTIC,
                            reinterpret_cast<void*>(function), invoke<Strict>, nullptr, nullptr);
}

}  // namespace

void defineStrict(const Connection& connection, const char* name, ScalarFunction function)
{
    define<true>(connection, name, function);
}

void defineLenient(const Connection& connection, const char* name, ScalarFunction function)
{
    define<false>(connection, name, function);
}

double numberOf(ValueView value)
{
    return value.isNumber() ? value.number() : parseNumber(value.bytes).value_or(ValueView()).number();
}

std::int64_t integerOf(ValueView value)
{
    return static_cast<std::int64_t>(std::clamp<double>(numberOf(value), -INT32_MAX, INT32_MAX));
}

}  // namespace joinlens
