#pragma once

#include "model/types/temporal.h"

#include <QTimeZone>

namespace joinlens {

class TimeZone {
public:
    /// "Europe/Oslo" in any letter case, an abbreviation such as "EST", or POSIX's "UTC+5", which lies to the west.
    static std::optional<TimeZone> named(std::string_view name);

    Micros toLocal(Micros utc) const;
    /// A time that the clocks skip or repeat is read as standard time.
    Micros toUtc(Micros local) const;

private:
    explicit TimeZone(const QTimeZone& zone) : m_zone(zone) {}
    Micros offsetAt(Micros utc) const;

    QTimeZone m_zone;
};

}  // namespace joinlens
