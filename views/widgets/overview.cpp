#include "views/widgets/overview.h"

#include "views/widgets/look.h"

#include <QPainter>

namespace joinlens {

Overview::Overview(const Picture& picture, QSizeF view, double strip) : m_picture(picture)
{
    constexpr double inset = 8;
    // A long strip is widened, so that there is something to point at.
    const QSizeF size = picture.size.scaled(QSizeF(strip - 2 * inset, view.height() * 0.45), Qt::KeepAspectRatio)
                            .expandedTo({leastStrip - 2 * inset, 30});
    m_rect = {QPointF(view.width() - size.width() - inset, view.height() - size.height() - inset), size};
}

QPointF Overview::toPicture(QPointF position) const
{
    const QPointF inside = position - m_rect.topLeft();
    return {inside.x() / m_rect.width() * m_picture.size.width(),
            inside.y() / m_rect.height() * m_picture.size.height()};
}

QRectF Overview::fromPicture(const QRectF& rect) const
{
    const double across = m_rect.width() / m_picture.size.width();
    const double down = m_rect.height() / m_picture.size.height();
    return {m_rect.left() + rect.left() * across, m_rect.top() + rect.top() * down, rect.width() * across,
            rect.height() * down};
}

void Overview::paint(QPainter& painter, const QRectF& visible) const
{
    painter.setPen(theme::shown(theme::border));
    painter.setBrush(theme::shown(theme::paper));
    painter.drawRoundedRect(m_rect.adjusted(-3, -3, 3, 3), 4, 4);
    for (const bool flagged : {false, true}) {
        for (const Hotspot& node : m_picture.hotspots) {
            if ((node.step || !node.range.empty()) && node.flagged == flagged)
                painter.fillRect(fromPicture(node.rect).adjusted(0, 0, 0, flagged ? 1 : 0),
                                 theme::shown(flagged ? theme::colorsOf(Tone::Warning).text : theme::border));
        }
    }
    painter.setPen(QPen(theme::shown(theme::accent), 1.5));
    painter.setBrush(Qt::NoBrush);
    painter.drawRect(fromPicture(visible) & m_rect);
}

}  // namespace joinlens
