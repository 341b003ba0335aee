#include "views/pictures/compact_cards.h"

#include "model/base/text.h"
#include "views/pictures/node_cards.h"

#include <algorithm>
#include <cmath>

namespace joinlens {

namespace {

constexpr double padding = 8;
constexpr double rowHeight = 24;
constexpr double lineHeight = 16;
constexpr double symbolWidth = 38;
constexpr double widestName = 190;
constexpr double widestText = 280;

QString tipOf(const TreeNode& node)
{
    std::vector<std::string> lines{node.title + " " + (node.alias.empty() ? node.partner : node.alias), node.sql};
    for (const std::vector<Figure>& line : node.details) {
        for (const Figure& figure : line)
            lines.push_back(figure.text);
    }
    return qs(joined(lines, "\n")).replace("\n\n", "\n").trimmed();
}

Picture framed(const TreeNode& node, const Picture& content, QSizeF size)
{
    const bool warns = node.kind == NodeKind::Filter && node.dropsPaddedRows;
    Tone tone = node.matchesModel ? Tone::Good : Tone::Neutral;
    tone = warns ? Tone::Warning : tone;
    Picture card;
    card.size = {std::ceil(size.width()), size.height()};
    const QRectF rect({}, card.size);
    if (!node.body)
        card.box(rect, 6, theme::colorsOf(tone).wash,
                 {tone == Tone::Neutral ? theme::border : theme::colorsOf(tone).text, 1, node.kind == NodeKind::Group});
    card.hotspots.push_back(
        {.rect = rect, .step = node.step, .range = node.range, .tip = tipOf(node), .flagged = !node.findings.empty()});
    card.add(content, {});
    return card;
}

// Text on the left and a figure on the right.
Picture lineCard(const TreeNode& node, const QString& text, TextStyle style, const Figure& figure, double leastWidth)
{
    const double indent = padding + (node.foldKey.empty() ? 0 : 13);
    const double figureWidth = figure.text.empty() ? 0 : textWidth(qs(figure.text), TextStyle::Small) + 10;
    const double width =
        std::max(indent + textWidth(text, style) + figureWidth + markersWidth(node) + padding, leastWidth);
    const double middle = node.body ? 11 : rowHeight / 2;
    Picture content;
    const QRectF title = content.text({indent, middle}, text, style, node.body ? theme::muted : theme::ink);
    if (!node.foldKey.empty())
        drawFoldArrow(content, node, {padding, middle}, title.right());
    if (!figure.text.empty())
        drawFigures(content, {width - padding - markersWidth(node) - figureWidth + 10, middle}, {figure},
                    TextStyle::Small, node.dropsPaddedRows ? theme::colorsOf(Tone::Warning).text : theme::muted);
    drawMarkers(content, node, {width - 4, middle});
    return framed(node, content, {width, 2 * middle});
}

Picture joinCard(const TreeNode& node, bool open, double leastWidth)
{
    const std::string kind = node.title == "INNER JOIN" ? "JOIN" : node.title;
    const QString title = qs(kind) + " " + elided(qs(node.partner), TextStyle::Bold, widestName);
    const QStringList sql = open ? wrapped(qs(node.sql), TextStyle::SmallMono, widestText, 3) : QStringList();
    const std::vector<std::vector<Figure>> details = open ? node.details : std::vector<std::vector<Figure>>();
    double inner =
        std::max(symbolWidth + textWidth(title, TextStyle::Bold) + markersWidth(node) + 6, leastWidth - 2 * padding);
    for (const QString& line : sql)
        inner = std::max(inner, textWidth(line, TextStyle::SmallMono));
    for (const std::vector<Figure>& line : details)
        inner = std::max(inner, figuresWidth(line, TextStyle::Small));
    if (open && node.bar)
        inner = std::max(inner, barWidth(*node.bar) - 10);

    Picture content;
    drawSymbol(content, node, {padding + 16, 14});
    content.text({padding + symbolWidth, 14}, title, TextStyle::Bold, theme::ink);
    drawMarkers(content, node, {padding + inner + 3, 14});
    double y = 27;
    for (const QString& line : sql)
        content.text({padding, std::exchange(y, y + lineHeight) + lineHeight / 2}, line, TextStyle::SmallMono,
                     theme::ink);
    for (const std::vector<Figure>& line : details)
        drawFigures(content, {padding, std::exchange(y, y + lineHeight) + lineHeight / 2}, line, TextStyle::Small,
                    theme::muted);
    if (node.bar) {
        const QRectF area(padding, y + (open ? 3 : 0), inner, open ? 30 : 5);
        drawBar(content, *node.bar, area, open);
        y = area.bottom() + (open ? 0 : 3);
    }
    return framed(node, content, {inner + 2 * padding, y + 2});
}

Picture resultCard(const TreeNode& node)
{
    const QString title = elided(qs(node.title), TextStyle::Bold, widestText);
    const QRectF rect(0, 0, std::ceil(textWidth(title, TextStyle::Bold) + markersWidth(node) + 32), rowHeight + 2);
    Picture card;
    card.size = rect.size();
    card.box(rect, rect.height() / 2, theme::ink);
    card.text({16, rect.center().y()}, title, TextStyle::Bold, theme::paper);
    drawMarkers(card, node, {rect.right() - 5, rect.center().y()});
    card.hotspots.push_back({.rect = rect, .step = node.step, .tip = tipOf(node)});
    return card;
}

Figure droppedBy(const Tree& tree, const TreeNode& node)
{
    const std::optional<Count> before = node.inputs.empty() ? std::nullopt : tree.nodes[node.inputs[0]].rows;
    if (node.kind == NodeKind::Operation || !before || !node.rows || *before <= *node.rows)
        return {};
    return {"−" + withThousands(*before - *node.rows), RowChoice{node.step, RowChoice::Part::Dropped}};
}

Picture bareCard(const Tree& tree, const TreeNode& node, bool open, double leastWidth)
{
    switch (node.kind) {
    case NodeKind::Join: return joinCard(node, open, leastWidth);
    case NodeKind::Result: return resultCard(node);
    case NodeKind::Filter:
    case NodeKind::Operation:
        return lineCard(node, elided(qs(node.sql), TextStyle::SmallMono, widestText - 40), TextStyle::SmallMono,
                        droppedBy(tree, node), leastWidth);
    case NodeKind::Table:
    case NodeKind::Group: break;
    }
    const TextStyle style = node.body ? TextStyle::SmallBold : TextStyle::Bold;
    const Figure rows = node.rows && !node.body ? Figure{withThousands(*node.rows), RowChoice{node.step}} : Figure();
    return lineCard(node, elided(qs(node.title), style, widestName), style, rows, leastWidth);
}

}  // namespace

Picture compactCardOf(const Tree& tree, const TreeNode& node, bool open, double leastWidth)
{
    return withNotes(bareCard(tree, node, open, std::max(leastWidth, node.notes.empty() ? 60.0 : 200.0)), node.notes);
}

}  // namespace joinlens
