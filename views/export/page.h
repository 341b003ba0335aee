// Fitting a picture onto one page of paper.

#pragma once

#include "model/project/export_choices.h"
#include "views/pictures/picture.h"

#include <functional>
#include <string>
#include <string_view>

namespace joinlens {

/// Within the margins, in the units of a picture at its full size.
QSizeF printableSize(const Paper& paper, Qt::Orientation longSide);
/// The largest zoom up to 1 at which something fits into the room. `sizeAt` gives its size when laid out for a width.
double zoomThatFits(QSizeF room, const std::function<QSizeF(double width)>& sizeAt);
/// The whole page, with the content at its top. Its units are still the content's, so it is larger at a lower zoom.
Picture pageWith(const Picture& content, const Paper& paper, Qt::Orientation longSide, double zoom);
/// That which brings such a page to the paper's size.
double zoomOf(const Picture& page, const Paper& paper);
/// The size of its smallest text on the paper, in points.
double smallestPoints(const Picture& page, const Paper& paper);
/// Empty if it can be read with ease. It ends in the advice.
std::string
smallTextNotice(const Picture& page, const Paper& paper,
                std::string_view advice = "Fold subqueries, put less around the picture, or choose no paper size.");

}  // namespace joinlens
