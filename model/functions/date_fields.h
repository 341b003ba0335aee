#pragma once

// The parts of dates, times and intervals. A field that is not known throws `ValueError`.

#include "model/types/decimal.h"
#include "model/types/interval.h"

namespace joinlens {

/// The year that the week belongs to, and its number.
std::pair<int, int> isoWeek(Micros instant);
int dayOfYear(Micros instant);

Interval unitNamed(std::string_view name);
/// These take a field such as "year" or "epoch", in any letter case.
Decimal fieldOfInstant(std::string_view field, Micros instant);
Decimal fieldOfInterval(std::string_view field, Interval interval);

Micros truncated(Interval unit, Micros instant);
Interval truncated(Interval unit, Interval interval);

}  // namespace joinlens
