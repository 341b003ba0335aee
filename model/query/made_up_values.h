#pragma once

#include "model/types/convert.h"

#include <optional>

namespace joinlens {

/// The nth of a row of ordinary values that fit the type. They are distinct while the type has room.
Value ordinaryValue(const SqlType& type, int n);
/// A value just above or, for a negative step, just below. Nothing if the type has none.
std::optional<Value> neighbour(const SqlType& type, const Value& value, int step);

}  // namespace joinlens
