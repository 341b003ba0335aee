#pragma once

#include "views/pictures/picture.h"
#include "views/widgets/look.h"
#include "views/widgets/overview.h"

#include <QWidget>

namespace joinlens {

/// Shows a picture, with zoom and pan, and reports which of its hotspots is used.
class PictureView : public QWidget {
    Q_OBJECT

public:
    explicit PictureView(QWidget* parent = nullptr);

    void setPicture(Picture picture);
    const Picture& picture() const { return m_picture; }
    /// Shown while the picture is empty.
    void setPlaceholder(const QString& text);
    /// As a page on a desk, in the picture's own colours whatever the window's are.
    void showAsSheet() { m_sheet = true; }
    /// Nothing of a stale picture can be dragged.
    void setStale(bool stale);
    void setSelected(std::optional<Step> step);
    void revealSelected();
    std::optional<Step> selected() const { return m_selected; }

    double zoom() const { return m_zoom; }
    void zoomBy(double factor);
    /// How far beyond its natural size a picture is enlarged to fill the view.
    void setMostZoom(double zoom) { m_mostZoom = zoom; }
    /// How far a picture is shrunk to fit, unless the user asks for more.
    void setLeastZoom(double zoom) { m_leastZoom = zoom; }
    /// The largest picture that it shows whole without shrinking it further.
    QSizeF room() const { return QSizeF(size()) / (m_leastZoom * theme::look().pictureScale()); }
    /// Whether a picture of that size is all in sight, unless the user zooms.
    bool showsWhole(QSizeF picture) const;
    /// The overview gets a strip of its own, and so covers nothing.
    void keepOverviewAside() { m_overviewAside = true; }
    /// The widest picture that then needs no panning sideways.
    double widthBesideOverview() const { return room().width() * (1 - Overview::leastStrip / width()); }
    /// Nothing while all of the picture is in sight.
    std::optional<Overview> overview() const;
    double naturalWidth() const { return width() / theme::look().pictureScale(); }
    /// How wide a picture of that height can be without being shown any smaller.
    double widthFor(double pictureHeight) const;
    void fit();
    /// From now on the view follows the picture's size again, as far as its text stays readable.
    void resetView();
    QPointF toWidget(QPointF point) const { return point * m_zoom + m_offset; }

signals:
    void activated(const joinlens::Hotspot& hotspot);
    /// The distance is from where the drag began, in the picture's units.
    void dragged(const joinlens::Hotspot& hotspot, QPointF distance, bool released);
    void menuRequested(const joinlens::Hotspot& hotspot, QPoint globalPosition);
    void resized();
    void pictureChanged();

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    enum class Mode { Readable, Whole, Manual };

    const Hotspot* hotspotAt(QPointF position, bool wholeNode = false) const;
    const Hotspot* selectedHotspot() const;
    void zoomAround(QPointF position, double factor);
    bool needsOverview() const;
    double stripWidth() const;
    double pictureWidth() const { return width() - stripWidth(); }
    void adjust();
    void panBy(QPointF distance);
    void steerTo(QPointF position);
    void reveal(const QRectF& rect);
    void selectNeighbour(int step);
    void nudge(Qt::Orientation orientation, int direction);
    QPointF dragDistance(QPointF position) const;

    Picture m_picture;
    QString m_placeholder;
    bool m_stale = false;
    std::optional<Step> m_selected;
    QRectF m_hovered;
    Mode m_mode = Mode::Readable;
    double m_zoom = 1;
    QPointF m_offset;
    QPointF m_lastPointer;
    bool m_dragged = false;
    std::optional<Hotspot> m_held;
    double m_mostZoom = 1;
    double m_leastZoom = 0.68;
    bool m_steering = false;  // By the overview.
    bool m_sheet = false;
    bool m_overviewAside = false;
};

}  // namespace joinlens
