#include "views/pictures/row_cards.h"

#include "views/pictures/node_cards.h"

#include <algorithm>

namespace joinlens {

namespace {

constexpr double padding = 8;
constexpr double symbolWidth = 40;
constexpr double lineHeight = 16;
constexpr double gap = 9;

/// Puts each piece after the last, and on a new line if it does not fit there.
class Paragraph {
public:
    Paragraph(Picture& picture, double left, double right) : m_picture(picture), m_left(left), m_right(right), m_x(left)
    {
    }

    double bottom() const { return m_middle + lineHeight / 2; }

    void text(const QString& text, TextStyle style, QColor color)
    {
        const QStringList lines = wrapped(text, style, m_right - m_left, 1000);
        for (const QString& line : lines) {
            if (lines.size() > 1)
                breakLine();
            m_picture.text(placeFor(textWidth(line, style)), line, style, color);
        }
    }

    void badge(const Badge& badge)
    {
        const theme::ToneColors colors = theme::colorsOf(badge.tone);
        const double width = textWidth(qs(badge.text), TextStyle::SmallBold) + 12;
        const QPointF at = placeFor(width);
        m_picture.box({at.x(), at.y() - 7.5, width, 15}, 7.5, colors.pill);
        m_picture.text(at + QPointF(6, 0), qs(badge.text), TextStyle::SmallBold, colors.text);
    }

    void keepTogether(double width)
    {
        if (m_x + width > m_right)
            breakLine();
    }

    QPointF placeFor(double width)
    {
        keepTogether(width);
        return {std::exchange(m_x, m_x + width + gap), m_middle};
    }

private:
    void breakLine()
    {
        if (m_x > m_left)
            m_middle += lineHeight;
        m_x = m_left;
    }

    Picture& m_picture;
    double m_left;
    double m_right;
    double m_x;
    double m_middle = 12;
};

void addCounts(Paragraph& words, Picture& content, const CountBar& bar)
{
    constexpr double length = 44;
    double width = length;
    for (const Figure& label : bar.labels)
        width += gap + textWidth(qs(label.text), TextStyle::SmallBold);
    words.keepTogether(width);
    drawBar(content, bar, {words.placeFor(length) - QPointF(0, 3), QSizeF(length, 7)}, false);
    for (std::size_t part = 0; part < bar.labels.size(); ++part) {
        const bool vivid = bar.kept.at(part) && bar.counts.at(part) > 0;
        words.text(qs(bar.labels.at(part).text), vivid ? TextStyle::SmallBold : TextStyle::Small,
                   vivid ? theme::partTextColor(part) : theme::muted);
    }
}

}  // namespace

Picture rowCardOf(const TreeNode& node, double width)
{
    const bool isJoin = node.kind == NodeKind::Join;
    const bool warns = node.kind == NodeKind::Filter && node.dropsPaddedRows;
    const Tone calm = node.matchesModel ? Tone::Good : Tone::Neutral;
    const Tone tone = warns ? Tone::Warning : calm;
    Picture content;
    Paragraph words(content, padding + (isJoin ? symbolWidth : 0), width - padding - markersWidth(node));
    words.text(qs(node.title), TextStyle::Bold, theme::ink);
    words.text(qs(node.alias), TextStyle::SmallMono, theme::muted);
    for (const Badge& badge : node.badges)
        words.badge(badge);
    words.text(qs(node.sql), TextStyle::SmallMono, theme::ink);
    if (node.bar)
        addCounts(words, content, *node.bar);
    for (const std::vector<Figure>& line : node.details) {
        for (const Figure& figure : line)
            words.text(qs(figure.text), TextStyle::Small, theme::colorsOf(warns ? tone : Tone::Neutral).text);
    }
    if (isJoin)
        drawSymbol(content, node, {padding + 16, 14});
    drawMarkers(content, node, {width - 4, 12});

    Picture card;
    card.size = {width, std::max(words.bottom() + 4, isJoin ? 28.0 : 0.0)};
    if (!node.body)
        card.box({{}, card.size}, 6, theme::colorsOf(tone).wash,
                 {tone == Tone::Neutral ? theme::border : theme::colorsOf(tone).text, 1, node.kind == NodeKind::Group});
    card.add(content, {});
    return withNotes(card, node.notes);
}

}  // namespace joinlens
