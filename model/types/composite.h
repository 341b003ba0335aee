#pragma once

// Arrays of one dimension, and rows.

#include "model/types/sql_type.h"
#include "model/types/value.h"

#include <span>

namespace joinlens {

/// The type of an array's elements, or of that field of a row.
const SqlType& partType(const SqlType& whole, std::size_t index);

/// The array or row of these values, which have its parts' types.
Value compositeOf(std::span<const Value> parts, const SqlType& type);
std::vector<Value> partsOf(ValueView composite, const SqlType& type);

/// From `{1,"a b",NULL}`. Throws `ValueError`.
Value parseArray(std::string_view text, const SqlType& type);
/// `{1,2}` or `(1,2)`
std::string compositeText(ValueView composite, const SqlType& type);

}  // namespace joinlens
