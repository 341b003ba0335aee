// Functions that take values of any type, and window functions.

#include "model/functions/function_table.h"

#include <QRandomGenerator>

namespace joinlens {
namespace {

template <int Direction>
Value extreme(const Arguments& a)
{
    std::size_t best = 0;
    for (std::size_t i = 1; i < a.size(); ++i) {
        if (!a[i].isNull() && (a[best].isNull() || compareValues(a.key(i).view(), a.key(best).view()) * Direction > 0))
            best = i;
    }
    return Value(a[best]);
}

Value nullIfEqual(const Arguments& a)
{
    return !a[1].isNull() && compareValues(a.key(0).view(), a.key(1).view()) == 0 ? Value() : Value(a[0]);
}

template <bool Null>
Value countOf(const Arguments& a)
{
    return Value::ofInteger(std::ranges::count(a, Null, &ValueView::isNull));
}

Value storageClass(const Arguments& a)
{
    switch (a[0].kind) {
    case ValueKind::Null: return Value::ofText("null");
    case ValueKind::Integer: return Value::ofText("integer");
    case ValueKind::Text: return Value::ofText("text");
    case ValueKind::Blob: return Value::ofText("blob");
    default: return Value::ofText("real");
    }
}

void addWindowFunctions(FunctionTable& table)
{
    for (const auto& [name, signature] : {std::pair("row_number", "-> bigint"),
                                          {"rank", "-> bigint"},
                                          {"dense_rank", "-> bigint"},
                                          {"percent_rank", "-> double"},
                                          {"cume_dist", "-> double"},
                                          {"ntile", "int -> int"},
                                          {"lag", "T, int?, T? -> T"},
                                          {"lead", "T, int?, T? -> T"},
                                          {"first_value", "T -> T"},
                                          {"last_value", "T -> T"},
                                          {"nth_value", "T, int -> T"}})
        table.add(name, FunctionKind::Window, NullRule::Unknown, {{signature, InOwnStep()}});
}

}  // namespace

void addGeneralFunctions(FunctionTable& table)
{
    addWindowFunctions(table);
    // SQLite computes an argument of these only if it is needed.
    table.scalar("coalesce", NullRule::FirstNonNull, {{"T... -> T", InSqlite{"coalesce"}}});
    table.scalar("ifnull", NullRule::FirstNonNull, {{"T, T -> T", InSqlite{"coalesce"}}});
    table.scalar("as_value", NullRule::FirstNonNull, {{"T -> T", InSqlite{"coalesce"}}});
    table.scalar("if", NullRule::Choice, {{"boolean, T, T -> T", InSqlite{"iif"}}});

    table.scalar("greatest", NullRule::AnyNonNull, {{"T... -> T", extreme<1>}});
    table.scalar("least", NullRule::AnyNonNull, {{"T... -> T", extreme<-1>}});
    table.scalar("nullif", NullRule::NullIf, {{"T, any -> T", nullIfEqual}});
    table.scalar("num_nulls", NullRule::NeverNull, {{"any... -> int", countOf<true>}});
    table.scalar("num_nonnulls", NullRule::NeverNull, {{"any... -> int", countOf<false>}});
    table.scalar("typeof", NullRule::NeverNull, {{"any -> text", storageClass}});
    table.scalar("printf", NullRule::Unknown, {{"text, any?... -> text", InSqlite{"printf"}}});
    table.scalar("random", NullRule::Volatile, {{"-> double", [](const Arguments& /*none*/) {
                                                     return Value::ofReal(QRandomGenerator::global()->generateDouble());
                                                 }}});
}

}  // namespace joinlens
