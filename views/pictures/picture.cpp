#include "views/pictures/picture.h"

#include <QFontMetricsF>
#include <QPainter>

namespace joinlens {

namespace {

constexpr double pillPadding = 9;

// Asking Qt for the width of each text would take most of the time that a layout may take.
double characterWidth(char16_t unit, TextStyle style)
{
    thread_local std::array<std::unordered_map<char16_t, double>, theme::textStyleCount> widths;
    const auto [known, isNew] = widths.at(static_cast<std::size_t>(style)).try_emplace(unit);
    const QFont& font = theme::font(style);
    if (isNew)
        known->second = QChar::isSurrogate(unit) ? 0.65 * font.pixelSize()
                                                 : QFontMetricsF(font).horizontalAdvance(QString(QChar(unit)));
    return known->second;
}

// How many UTF-16 units fit, at least one, and never half a character.
qsizetype fitting(const QString& text, TextStyle style, double width)
{
    qsizetype count = 0;
    for (double used = 0; count < text.size(); ++count) {
        used += characterWidth(text[count].unicode(), style);
        if (used > width && count > 0 && !text[count].isLowSurrogate())
            break;
    }
    return count;
}

QRectF boundsOf(const TextShape& text)
{
    const double height = theme::font(text.style).pixelSize();
    return {text.baseline.x(), text.baseline.y() - height, text.width, height * 1.3};
}

}  // namespace

double textWidth(const QString& text, TextStyle style)
{
    double width = 0;
    for (const QChar c : text)
        width += characterWidth(c.unicode(), style);
    return width;
}

double pillWidth(const QString& text)
{
    return textWidth(text, TextStyle::SmallBold) + 2 * pillPadding;
}

QString elided(const QString& text, TextStyle style, double width)
{
    if (fitting(text, style, width + 0.01) == text.size())
        return text;
    return text.left(fitting(text, style, width - characterWidth(u'…', style))) + u'…';
}

QStringList wrapped(const QString& text, TextStyle style, double width, int mostLines)
{
    QStringList lines;
    QString rest = text;
    while (lines.size() + 1 < mostLines && fitting(rest, style, width + 0.01) < rest.size()) {
        const qsizetype fits = fitting(rest, style, width);
        // A condition reads best with each term on its own line.
        const Qt::CaseSensitivity letters =
            style == TextStyle::Mono || style == TextStyle::SmallMono ? Qt::CaseInsensitive : Qt::CaseSensitive;
        qsizetype at = std::max(rest.lastIndexOf(" AND ", fits, letters), rest.lastIndexOf(" OR ", fits, letters));
        if (at < fits / 3)
            at = rest.lastIndexOf(' ', fits);
        lines << rest.left(at > 0 ? at : fits);
        rest = rest.mid(at > 0 ? at + 1 : fits);
    }
    return rest.isEmpty() ? lines : lines << elided(rest, style, width);
}

void Picture::path(const QPainterPath& outline, QColor fill, Stroke stroke)
{
    shapes.emplace_back(PathShape{outline, fill, stroke});
}

void Picture::box(const QRectF& rect, double radius, QColor fill, Stroke stroke)
{
    QPainterPath outline;
    outline.addRoundedRect(rect, radius, radius);
    path(outline, fill, stroke);
}

void Picture::line(QPointF from, QPointF to, Stroke stroke)
{
    QPainterPath outline(from);
    outline.lineTo(to);
    path(outline, {}, stroke);
}

QRectF Picture::text(QPointF at, const QString& text, TextStyle style, QColor color)
{
    QString printable = text;
    // XML cannot hold these, and no font shows them.
    for (qsizetype i = 0; i < text.size(); ++i) {
        if (text[i].unicode() < ' ' || text[i].unicode() >= 0xFFFE)
            printable[i] = QChar::ReplacementCharacter;
    }
    const TextShape shape{at + QPointF(0, 0.36 * theme::font(style).pixelSize()), printable, style, color,
                          textWidth(printable, style)};
    if (!text.isEmpty())
        shapes.emplace_back(shape);
    return boundsOf(shape);
}

QRectF Picture::centredText(QPointF centre, const QString& text, TextStyle style, QColor color)
{
    return this->text(centre - QPointF(textWidth(text, style) / 2, 0), text, style, color);
}

QRectF Picture::pill(QPointF leftMiddle, const QString& text, Tone tone)
{
    const QRectF rect(leftMiddle.x(), leftMiddle.y() - 10, pillWidth(text), 20);
    box(rect, 10, theme::colorsOf(tone).pill);
    centredText(rect.center(), text, TextStyle::SmallBold, theme::colorsOf(tone).text);
    return rect;
}

void Picture::marker(QPointF centre, const QString& number)
{
    box({centre - QPointF(9, 9), QSizeF(18, 18)}, 9, theme::colorsOf(Tone::Warning).text);
    centredText(centre, number, TextStyle::SmallBold, theme::paper);
}

void Picture::add(const Picture& other, QPointF offset)
{
    for (const auto& shape : other.shapes) {
        auto& copy = shapes.emplace_back(shape);
        if (auto* text = std::get_if<TextShape>(&copy))
            text->baseline += offset;
        else
            std::get<PathShape>(copy).path.translate(offset);
    }
    for (const Hotspot& hotspot : other.hotspots)
        hotspots.emplace_back(hotspot).rect.translate(offset);
}

void Picture::paint(QPainter& painter, const QRectF& visible) const
{
    painter.setRenderHints(QPainter::Antialiasing | QPainter::TextAntialiasing);
    for (const auto& shape : shapes) {
        if (const auto* text = std::get_if<TextShape>(&shape)) {
            if (!visible.intersects(boundsOf(*text)))
                continue;
            painter.setFont(theme::font(text->style));
            painter.setPen(painted(text->color));
            painter.drawText(text->baseline, text->text);
            continue;
        }
        const auto& [outline, fill, stroke] = std::get<PathShape>(shape);
        if (!visible.intersects(outline.controlPointRect().adjusted(-8, -8, 8, 8)))
            continue;
        QPen pen(painted(stroke.color), stroke.width, stroke.color.isValid() ? Qt::SolidLine : Qt::NoPen, Qt::FlatCap,
                 Qt::RoundJoin);
        if (stroke.dashed)
            pen.setDashPattern({4 / stroke.width, 3 / stroke.width});
        painter.setPen(pen);
        painter.setBrush(fill.isValid() ? QBrush(painted(fill)) : QBrush());
        painter.drawPath(outline);
    }
}

QString Picture::words() const
{
    QString all;
    for (const auto& shape : shapes) {
        if (const auto* text = std::get_if<TextShape>(&shape))
            all += text->text + '\n';
    }
    return all;
}

}  // namespace joinlens
