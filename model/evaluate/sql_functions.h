#pragma once

#include "model/data/sqlite.h"

#include <span>

namespace joinlens {

// The functions that SQLite lacks or computes differently, under names that start with jl_.
// Input that makes no sense gives NULL.
void defineNumberFunctions(const Connection& connection);
void defineTextFunctions(const Connection& connection);
void defineDateFunctions(const Connection& connection);
void defineStructureFunctions(const Connection& connection);
void defineJavaFunctions(const Connection& connection);
void defineAggregates(const Connection& connection);

using Arguments = std::span<const ValueView>;
using ScalarFunction = Value (*)(Arguments);

/// The function is not called if an argument is NULL; the result is then NULL.
void defineStrict(const Connection& connection, const char* name, ScalarFunction function);
void defineLenient(const Connection& connection, const char* name, ScalarFunction function);

/// 0 for what is no number.
double numberOf(ValueView value);
/// Clamped to what fits 32 bits.
std::int64_t integerOf(ValueView value);

}  // namespace joinlens
