#pragma once

#include "model/types/temporal.h"

namespace joinlens {

/// Neither months nor days have a fixed length, so they are kept apart.
/// What computes one throws `ValueError` if it would span far more than the calendar does.
struct Interval {
    std::int64_t months = 0;
    std::int64_t days = 0;
    Micros micros = 0;

    Interval operator-() const { return {-months, -days, -micros}; }
    Interval operator+(const Interval& other) const;
    /// Fractions of months spill into days, and those of days into the time.
    Interval operator*(double factor) const;
    Interval operator/(double divisor) const;
    /// With months of 30 days, as intervals are compared.
    Micros length() const { return (months * 30 + days) * microsPerDay + micros; }
    /// With each 24 hours as a day.
    Interval withHoursAsDays() const;
};

/// One "day", "MONTHS" and so on.
std::optional<Interval> unitInterval(std::string_view unit);
/// "1 year 2 days 03:00:00", "2h ago" or "P1Y2DT3H"
std::optional<Interval> parseInterval(std::string_view text);
std::string formatInterval(Interval interval);
/// A day past the end of the month becomes its last day. Throws `ValueError` outside the calendar.
Micros shifted(Micros instant, Interval interval);

}  // namespace joinlens
