#include "views/pictures/time_axis.h"

#include "model/base/json.h"
#include "model/base/text.h"
#include "model/ksqldb/replay_words.h"

#include <QDateTime>

#include <algorithm>
#include <array>

namespace joinlens {

namespace {

using ksqldb::Millis;

constexpr Millis second = 1000;
constexpr Millis minute = 60 * second;
constexpr Millis hour = 60 * minute;
constexpr Millis day = 24 * hour;

Millis roundStep(double least)
{
    constexpr std::array<Millis, 26> steps{
        1,           2,          5,          10,          20,          50,        100,        200,        500,
        second,      2 * second, 5 * second, 10 * second, 30 * second, minute,    2 * minute, 5 * minute, 10 * minute,
        30 * minute, hour,       2 * hour,   3 * hour,    6 * hour,    12 * hour, day,        2 * day};
    for (const Millis step : steps) {
        if (static_cast<double>(step) >= least)
            return step;
    }
    Millis step = 5 * day;
    while (static_cast<double>(step) < least)
        step *= 2;
    return step;
}

QString instantText(Millis time, const char* format)
{
    return QDateTime::fromMSecsSinceEpoch(time, Qt::UTC).toString(format);
}

QString clockLabel(Millis time, Millis step)
{
    if (time % day == 0)
        return instantText(time, "yyyy-MM-dd");
    if (step < second)
        return instantText(time, "HH:mm:ss.zzz");
    return instantText(time, step < minute ? "HH:mm:ss" : "HH:mm");
}

QString elapsedLabel(Millis time, Millis step)
{
    const ksqldb::TimeUnit& unit = *std::ranges::find_if(
        ksqldb::timeUnits, [step](const ksqldb::TimeUnit& next) { return step % next.length == 0; });
    return qs(withThousands(time / unit.length)) + " " + qs(unit.symbol);
}

}  // namespace

Ticks ticksOf(TimeAxis axis, double width)
{
    const double last = static_cast<double>(axis.first) + axis.millisPerPixel * width;
    const bool dated = ksqldb::isInstant(static_cast<Millis>(last));
    const Millis step = roundStep(axis.millisPerPixel * (dated ? 84 : 68));
    Ticks result;
    for (Millis time = (std::max<Millis>(axis.first, 0) + step - 1) / step * step; static_cast<double>(time) < last;
         time += step)
        result.ticks.push_back({time, dated ? clockLabel(time, step) : elapsedLabel(time, step)});
    if (dated && step < day && !result.ticks.empty())
        result.day = instantText(result.ticks.front().time - 1, "yyyy-MM-dd");
    return result;
}

}  // namespace joinlens
