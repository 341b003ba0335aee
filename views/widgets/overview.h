#pragma once

#include "views/pictures/picture.h"

class QPainter;

namespace joinlens {

/// A small map of a picture that is larger than its view, in a corner of that view.
class Overview {
public:
    /// Of the strip at the view's right edge that it takes.
    static constexpr double leastStrip = 60;
    static constexpr double mostStrip = 136;

    Overview(const Picture& picture, QSizeF view, double strip);

    QRectF rect() const { return m_rect; }
    QPointF toPicture(QPointF position) const;
    /// `visible` is in the picture's units.
    void paint(QPainter& painter, const QRectF& visible) const;

private:
    QRectF fromPicture(const QRectF& rect) const;

    const Picture& m_picture;
    QRectF m_rect;
};

}  // namespace joinlens
