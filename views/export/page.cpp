#include "views/export/page.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace joinlens {

namespace {

constexpr double pointsPerUnit = 0.75;
// A sheet has a margin of its own too, which brings this to about a centimetre.
constexpr double pageMargin = 24;

QSizeF wholeSize(const Paper& paper, Qt::Orientation longSide)
{
    const QSizeF upright = QSizeF(paper.width, paper.height) / pointsPerUnit;
    return longSide == Qt::Vertical ? upright : upright.transposed();
}

}  // namespace

QSizeF printableSize(const Paper& paper, Qt::Orientation longSide)
{
    return wholeSize(paper, longSide) - QSizeF(2 * pageMargin, 2 * pageMargin);
}

double zoomThatFits(QSizeF room, const std::function<QSizeF(double width)>& sizeAt)
{
    const auto fits = [&](double zoom) {
        const QSizeF size = sizeAt(room.width() / zoom);
        return size.width() <= room.width() / zoom + 1 && size.height() <= room.height() / zoom;
    };
    double fitting = 1;
    while (fitting > 1e-4 && !fits(fitting))
        fitting /= 2;
    double tooLarge = std::min(2 * fitting, 1.0);
    while (tooLarge > fitting * 1.005) {
        const double middle = (fitting + tooLarge) / 2;
        (fits(middle) ? fitting : tooLarge) = middle;
    }
    return fitting;
}

Picture pageWith(const Picture& content, const Paper& paper, Qt::Orientation longSide, double zoom)
{
    Picture page;
    page.size = wholeSize(paper, longSide) / zoom;
    page.dark = content.dark;
    page.add(content, QPointF(pageMargin, pageMargin) / zoom);
    return page;
}

double zoomOf(const Picture& page, const Paper& paper)
{
    return paper.height / pointsPerUnit / std::max(page.size.width(), page.size.height());
}

double smallestPoints(const Picture& page, const Paper& paper)
{
    return theme::font(TextStyle::Small).pixelSize() * zoomOf(page, paper) * pointsPerUnit;
}

std::string smallTextNotice(const Picture& page, const Paper& paper, std::string_view advice)
{
    constexpr double leastLegible = 6;
    const double points = smallestPoints(page, paper);
    if (points >= leastLegible)
        return {};
    return fmt::format("To fit one {} page, the smallest text is {:.1f} points, which is hard to read. {}", paper.title,
                       std::floor(points * 10) / 10, advice);
}

}  // namespace joinlens
