#include "views/export/legend.h"

namespace joinlens {

Picture legendOf(const PictureKind& kind, double width, bool structureOnly)
{
    constexpr double sample = 22;
    Picture legend;
    QPointF at(0, 9);
    for (const LegendEntry& entry : kind.legend()) {
        if (structureOnly && entry.isAboutRows)
            continue;
        if (at.x() + sample + 6 + textWidth(entry.text, TextStyle::Small) > width)
            at = {0, at.y() + 20};
        if (entry.fill.isValid())
            legend.box({at.x(), at.y() - 6, sample, 12}, 3, entry.fill, entry.stroke);
        else
            legend.line(at, at + QPointF(sample, 0), entry.stroke);
        at.setX(legend.text(at + QPointF(sample + 6, 0), entry.text, TextStyle::Small, theme::muted).right() + 18);
    }
    legend.size = {width, at.y() + 9};
    return legend;
}

}  // namespace joinlens
