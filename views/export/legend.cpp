#include "views/export/legend.h"

namespace joinlens {

namespace {

struct Entry {
    QString text;
    QColor fill;  // Invalid for a line.
    Stroke stroke = {};
};

std::vector<Entry> entriesOf(PictureKind kind)
{
    const theme::ToneColors warning = theme::colorsOf(Tone::Warning);
    const theme::ToneColors good = theme::colorsOf(Tone::Good);
    const theme::ToneColors bad = theme::colorsOf(Tone::Bad);
    switch (kind) {
    case PictureKind::Graph:
        return {{"inner join", {}, {theme::faint, 1.6}},
                {"outer join, towards the side that is padded", {}, {theme::accent, 1.6, true}}};
    case PictureKind::Matching:
        return {{"ON is TRUE", {}, {theme::matched, 2}},
                {"kept with no partner", theme::accentWash, {theme::accent}},
                {"dropped", theme::paper, {theme::faint, 1, true}}};
    case PictureKind::Totals: return {{"− dropped", theme::accent}, {"+ repeated", warning.text}};
    case PictureKind::Timeline:
        return {{"a record's join window", {}, {theme::faded(theme::accent, 0.3), 7}},
                {"from an output to its inputs", {}, {theme::matched, 1.2}},
                {"matched", good.wash, {theme::matched}},
                {"unmatched, or a tombstone", warning.wash, {warning.text, 1, true}}};
    case PictureKind::Model:
        return {{"the same table", {}, {theme::accent, 1.4, true}},
                {"✓ matched", good.wash, {good.text}},
                {"✗ fails", bad.wash, {bad.text}},
                {"unused", theme::paper, {theme::border, 1, true}}};
    case PictureKind::Tree: break;
    }
    return {{"left only (first in the bar)", theme::partColor(0)},
            {"matched (middle)", theme::partColor(1)},
            {"right only (last)", theme::partColor(2)},
            {"pale: dropped", theme::faded(theme::partColor(0), 0.35)},
            {"rows; thicker is more", {}, {theme::faint, 3}},
            {"drops that join's padded rows", {}, {warning.text, 1.3, true}}};
}

}  // namespace

Picture legendOf(PictureKind kind, double width)
{
    constexpr double sample = 22;
    Picture legend;
    QPointF at(0, 9);
    for (const Entry& entry : entriesOf(kind)) {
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
