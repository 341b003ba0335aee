#pragma once

#include "model/ksqldb/events.h"

#include <QString>

#include <vector>

namespace joinlens {

struct TimeAxis {
    ksqldb::Millis first = 0;
    double millisPerPixel = 1;
};

struct Tick {
    ksqldb::Millis time = 0;
    QString label;
};

struct Ticks {
    std::vector<Tick> ticks;
    QString day;  // That before the first, if the labels are times of day.
};

/// At round times, all in one unit, and far enough apart to be read.
Ticks ticksOf(TimeAxis axis, double width);

}  // namespace joinlens
