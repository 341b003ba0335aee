#include "views/widgets/picture_view.h"

#include <QAccessible>
#include <QApplication>
#include <QKeyEvent>
#include <QPainter>
#include <QToolTip>

#include <cmath>

namespace joinlens {

PictureView::PictureView(QWidget* parent) : QWidget(parent)
{
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
    setMinimumSize(240, 160);
    const auto addKey = [this](const QString& name, const QKeySequence& keys, const std::function<void()>& act) {
        addAction(name, keys, this, act)->setShortcutContext(Qt::WidgetShortcut);
    };
    addKey("Select the previous node", Qt::Key_Up, [this] { selectNeighbour(-1); });
    addKey("Select the next node", Qt::Key_Down, [this] { selectNeighbour(1); });
    addKey("Move the selection left", Qt::SHIFT | Qt::Key_Left, [this] { nudge(Qt::Horizontal, -1); });
    addKey("Move the selection right", Qt::SHIFT | Qt::Key_Right, [this] { nudge(Qt::Horizontal, 1); });
    addKey("Move the selection up", Qt::SHIFT | Qt::Key_Up, [this] { nudge(Qt::Vertical, -1); });
    addKey("Move the selection down", Qt::SHIFT | Qt::Key_Down, [this] { nudge(Qt::Vertical, 1); });
}

void PictureView::setPicture(Picture picture)
{
    m_picture = std::move(picture);
    m_hovered = {};
    emit pictureChanged();
    if (QAccessible::isActive())
        setAccessibleDescription(m_picture.words().left(4000));
    if (m_held && m_dragged) {
        update();
        return;
    }
    adjust();
    if (const auto current = std::ranges::find(m_picture.hotspots, true, &Hotspot::current);
        current != m_picture.hotspots.end())
        reveal(current->rect);
}

void PictureView::setPlaceholder(const QString& text)
{
    m_placeholder = text;
    update();
}

void PictureView::setStale(bool stale)
{
    m_stale = stale;
    update();
}

void PictureView::setSelected(std::optional<Step> step)
{
    const bool changed = std::exchange(m_selected, step) != step;
    if (changed)
        revealSelected();
    update();
}

void PictureView::revealSelected()
{
    if (const Hotspot* hotspot = selectedHotspot())
        reveal(hotspot->rect);
}

const Hotspot* PictureView::selectedHotspot() const
{
    const auto found = std::find_if(m_picture.hotspots.rbegin(), m_picture.hotspots.rend(),
                                    [this](const Hotspot& hotspot) { return hotspot.step == m_selected; });
    return !m_selected || found == m_picture.hotspots.rend() ? nullptr : &*found;
}

const Hotspot* PictureView::hotspotAt(QPointF position, bool wholeNode) const
{
    if (position.x() > pictureWidth())
        return nullptr;
    const QPointF point = (position - m_offset) / m_zoom;
    const auto found =
        std::find_if(m_picture.hotspots.rbegin(), m_picture.hotspots.rend(), [&](const Hotspot& hotspot) {
            return hotspot.rect.contains(point) && (!wholeNode || hotspot.step || hotspot.item);
        });
    return found == m_picture.hotspots.rend() ? nullptr : &*found;
}

// Where little more than its margins would be cut off, it is shrunk that bit further.
bool PictureView::showsWhole(QSizeF picture) const
{
    constexpr double margins = 16;
    return picture.width() - margins <= room().width() && picture.height() - margins <= room().height();
}

void PictureView::adjust()
{
    if (m_mode != Mode::Manual && !m_picture.size.isEmpty()) {
        const double whole = std::min({width() / m_picture.size.width(), height() / m_picture.size.height(),
                                       m_mostZoom * theme::look().mostPictureScale()});
        m_zoom =
            m_mode == Mode::Whole || showsWhole(m_picture.size) ? whole : m_leastZoom * theme::look().pictureScale();
    }
    panBy({});
}

// A picture that fits is centred, unless the user has moved it; any other cannot be lost from sight.
void PictureView::panBy(QPointF distance)
{
    const double slack = m_mode == Mode::Manual ? 120 : 0;
    const auto bounded = [&](double offset, double spare) {
        return spare >= 0 && m_mode != Mode::Manual
                   ? std::round(spare / 2)
                   : std::clamp(offset, std::min(spare, 0.0) - slack, std::max(spare, 0.0) + slack);
    };
    m_offset += distance;
    m_offset = {bounded(m_offset.x(), pictureWidth() - m_picture.size.width() * m_zoom),
                bounded(m_offset.y(), height() - m_picture.size.height() * m_zoom)};
    update();
}

bool PictureView::needsOverview() const
{
    const QSizeF shown = m_picture.size * m_zoom;
    return !m_sheet && (shown.width() > width() + 1 || shown.height() > height() + 1);
}

double PictureView::stripWidth() const
{
    if (!m_overviewAside || !needsOverview())
        return 0;
    return std::clamp(width() - m_picture.size.width() * m_zoom, Overview::leastStrip, Overview::mostStrip);
}

std::optional<Overview> PictureView::overview() const
{
    if (!needsOverview())
        return std::nullopt;
    return Overview(m_picture, size(), m_overviewAside ? stripWidth() : Overview::mostStrip);
}

void PictureView::steerTo(QPointF position)
{
    if (const std::optional<Overview> map = overview())
        panBy(QPointF(pictureWidth(), height()) / 2 - toWidget(map->toPicture(position)));
}

void PictureView::reveal(const QRectF& rect)
{
    constexpr double room = 24;
    const QPointF first = toWidget(rect.topLeft()) - QPointF(room, room);
    const QPointF last = toWidget(rect.bottomRight()) + QPointF(room, room);
    panBy({std::max(-first.x(), std::min(pictureWidth() - last.x(), 0.0)),
           std::max(-first.y(), std::min(height() - last.y(), 0.0))});
}

void PictureView::zoomAround(QPointF position, double factor)
{
    const double zoom = std::clamp(m_zoom * factor, std::min(m_zoom, 0.05), 4.0);
    m_mode = Mode::Manual;
    m_offset = position - (position - m_offset) * (zoom / m_zoom);
    m_zoom = zoom;
    panBy({});
}

void PictureView::zoomBy(double factor)
{
    zoomAround(QRectF(rect()).center(), factor);
}

double PictureView::widthFor(double pictureHeight) const
{
    return naturalWidth() / std::clamp(height() / theme::look().pictureScale() / pictureHeight, m_leastZoom, 1.0);
}

void PictureView::fit()
{
    m_mode = Mode::Whole;
    adjust();
}

void PictureView::resetView()
{
    m_mode = Mode::Readable;
    m_offset = {};
    adjust();
}

bool PictureView::event(QEvent* event)
{
    if (event->type() == QEvent::Leave) {
        m_hovered = {};
        update();
    }
    if (event->type() != QEvent::ToolTip)
        return QWidget::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    const Hotspot* hotspot = hotspotAt(help->pos());
    QToolTip::showText(help->globalPos(),
                       hotspot ? plainTip(hotspot->tip.isEmpty() && hotspot->rows ? "Show these rows" : hotspot->tip)
                               : QString(),
                       this);
    return true;
}

void PictureView::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    painter.fillRect(rect(), theme::shown(m_sheet ? theme::rule : theme::canvas));
    m_picture.dark = m_sheet ? m_picture.dark : theme::look().dark;
    if (hasFocus() && window()->testAttribute(Qt::WA_KeyboardFocusChange)) {
        painter.setPen(QPen(theme::shown(theme::accent), 2));
        painter.drawRect(rect().adjusted(1, 1, -2, -2));
    }
    if (m_picture.shapes.empty()) {
        painter.setFont(theme::shown(TextStyle::Body));
        painter.setPen(theme::shown(theme::muted));
        painter.drawText(rect().adjusted(40, 0, -40, 0), Qt::AlignCenter | Qt::TextWordWrap, m_placeholder);
        return;
    }
    const QSizeF area(pictureWidth(), height());
    painter.setClipRect(QRectF({}, area));
    painter.translate(m_offset);
    painter.scale(m_zoom, m_zoom);
    const QRectF visible(-m_offset / m_zoom, area / m_zoom);
    if (m_sheet)
        painter.fillRect(QRectF({}, m_picture.size), m_picture.painted(theme::paper));
    m_picture.paint(painter, visible);
    if (!m_hovered.isEmpty()) {
        painter.setPen(Qt::NoPen);
        painter.setBrush(QColor(theme::accent.red(), theme::accent.green(), theme::accent.blue(), 28));
        painter.drawRoundedRect(m_hovered.adjusted(-3, -1, 3, 1), 4, 4);
    }
    if (const Hotspot* hotspot = selectedHotspot()) {
        const double radius =
            hotspot->step && std::holds_alternative<BlockId>(*hotspot->step) && hotspot->range.empty() ? 16 : 8;
        painter.setPen(QPen(theme::shown(theme::accent), 2));
        painter.setBrush(Qt::NoBrush);
        painter.drawRoundedRect(hotspot->rect, radius, radius);
    }
    painter.resetTransform();
    painter.setClipping(false);
    if (const std::optional<Overview> map = overview())
        map->paint(painter, visible);
}

void PictureView::resizeEvent(QResizeEvent* /*event*/)
{
    adjust();
    emit resized();
}

QPointF PictureView::dragDistance(QPointF position) const
{
    const QPointF distance = (position - m_lastPointer) / m_zoom;
    return {distance.x(), m_held && m_held->drag.testFlag(Qt::Vertical) ? distance.y() : 0};
}

void PictureView::contextMenuEvent(QContextMenuEvent* event)
{
    const bool byKeyboard = event->reason() == QContextMenuEvent::Keyboard;
    const Hotspot* hotspot = byKeyboard ? selectedHotspot() : hotspotAt(event->pos(), true);
    if (hotspot)
        emit menuRequested(Hotspot(*hotspot),
                           byKeyboard ? mapToGlobal(toWidget(hotspot->rect.center()).toPoint()) : event->globalPos());
}

void PictureView::mousePressEvent(QMouseEvent* event)
{
    const std::optional<Overview> map = overview();
    m_steering = map && map->rect().contains(event->position());
    if (m_steering) {
        steerTo(event->position());
        return;
    }
    const Hotspot* movable = event->button() == Qt::LeftButton ? hotspotAt(event->position(), true) : nullptr;
    m_held = movable && movable->drag && !m_stale ? std::optional(*movable) : std::nullopt;
    m_lastPointer = event->position();
    m_dragged = false;
}

void PictureView::mouseMoveEvent(QMouseEvent* event)
{
    if (event->buttons() == Qt::NoButton) {
        const Hotspot* hotspot = hotspotAt(event->position());
        setCursor(hotspot
                          && (hotspot->step || hotspot->item || hotspot->rows || !hotspot->range.empty()
                              || !hotspot->foldKey.empty())
                      ? Qt::PointingHandCursor
                      : Qt::OpenHandCursor);
        const QRectF hovered = hotspot && !hotspot->step ? hotspot->rect : QRectF();
        if (std::exchange(m_hovered, hovered) != hovered)
            update();
    } else if (m_steering) {
        steerTo(event->position());
    } else if (m_dragged
               || (event->position() - m_lastPointer).manhattanLength() >= QApplication::startDragDistance()) {
        m_dragged = true;
        setCursor(Qt::ClosedHandCursor);
        if (m_held) {
            emit dragged(*m_held, dragDistance(event->position()), false);
            return;
        }
        m_mode = Mode::Manual;
        panBy(event->position() - std::exchange(m_lastPointer, event->position()));
    }
}

void PictureView::mouseReleaseEvent(QMouseEvent* event)
{
    if (std::exchange(m_steering, false))
        return;
    const QPointF distance = dragDistance(event->position());
    if (const std::optional<Hotspot> held = std::exchange(m_held, {}); held && m_dragged)
        emit dragged(*held, distance, true);
    // A copy, since whoever listens may replace the picture.
    if (const Hotspot* hotspot =
            !m_dragged && event->button() == Qt::LeftButton ? hotspotAt(event->position()) : nullptr)
        emit activated(Hotspot(*hotspot));
}

void PictureView::wheelEvent(QWheelEvent* event)
{
    const QPointF turn = event->angleDelta();
    if (event->modifiers().testFlag(Qt::ControlModifier))
        zoomAround(event->position(), std::pow(1.0015, turn.y()));
    else
        panBy((event->modifiers().testFlag(Qt::ShiftModifier) ? turn.transposed() : turn) / 2);
}

void PictureView::selectNeighbour(int step)
{
    std::vector<const Hotspot*> nodes;
    for (const Hotspot& hotspot : m_picture.hotspots) {
        if (hotspot.step)
            nodes.push_back(&hotspot);
    }
    if (nodes.empty())
        return;
    const auto current = std::ranges::find(nodes, selectedHotspot());
    emit activated(Hotspot(*nodes[current == nodes.end() ? 0
                                                         : std::clamp<std::ptrdiff_t>(current - nodes.begin() + step, 0,
                                                                                      std::ssize(nodes) - 1)]));
}

void PictureView::nudge(Qt::Orientation orientation, int direction)
{
    const double distance = direction * 20;
    const auto current = std::ranges::find(m_picture.hotspots, true, &Hotspot::current);
    const Hotspot* hotspot = current == m_picture.hotspots.end() ? selectedHotspot() : &*current;
    if (hotspot && !m_stale && hotspot->drag.testFlag(orientation))
        emit dragged(Hotspot(*hotspot), orientation == Qt::Horizontal ? QPointF(distance, 0) : QPointF(0, distance),
                     true);
}

void PictureView::keyPressEvent(QKeyEvent* event)
{
    switch (event->key()) {
    case Qt::Key_Left: panBy({60, 0}); break;
    case Qt::Key_Right: panBy({-60, 0}); break;
    case Qt::Key_PageUp: panBy({0, height() * 0.8}); break;
    case Qt::Key_PageDown: panBy({0, height() * -0.8}); break;
    default: QWidget::keyPressEvent(event);
    }
}

}  // namespace joinlens
