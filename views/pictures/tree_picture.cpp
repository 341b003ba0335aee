#include "views/pictures/tree_picture.h"

#include "model/present/mermaid.h"
#include "views/pictures/node_cards.h"
#include "views/pictures/page_tree_picture.h"

#include <cmath>

namespace joinlens {

namespace {

constexpr double margin = 16;
constexpr double spineGap = 28;
constexpr double sideGap = 22;
constexpr double framePadding = 14;
constexpr double labelIndent = 12;
constexpr double causeRoom = 30;

/// A node with all that feeds it. x counts from its spine, and y from its top.
struct Subtree {
    Picture card;
    QRectF own;  // The card, or the frame of an open group.
    double left = 0;
    double right = 0;
    double sideBottom = -sideGap;  // Below this, nothing lies to the right of the spine's own nodes.
    std::vector<QPointF> inputOffsets;
    QPointF origin;  // In the picture.
    std::optional<QPointF> pin;

    double height() const { return own.bottom(); }
    QRectF placed() const { return pin ? QRectF(*pin, own.size()) : own.translated(origin); }
};

class TreeLayout {
public:
    TreeLayout(const Tree& tree, const Pins& pins, Labels labels)
        : m_tree(tree), m_labels(labels), m_subtrees(tree.nodes.size()), m_hasCause(tree.nodes.size())
    {
        for (const auto& [from, to] : tree.causes)
            m_hasCause[from] = m_hasCause[to] = true;
        for (std::size_t i = 0; i < tree.nodes.size(); ++i) {
            if (const auto pin = pins.find(tree.nodes[i].key); pin != pins.end() && !tree.nodes[i].body)
                m_subtrees[i].pin = {pin->second.x, pin->second.y};
        }
    }

    Picture draw() &&
    {
        for (std::size_t i = 0; i < m_subtrees.size(); ++i)
            measure(i);
        Subtree& root = m_subtrees.back();
        root.origin = {margin + root.left, margin};
        for (std::size_t i = m_subtrees.size(); i-- > 0;)
            placeInputs(i);
        m_picture.size = {root.left + root.right + 2 * margin, root.height() + 2 * margin};
        for (std::size_t i = 0; i < m_subtrees.size(); ++i)
            drawEdgesInto(i);
        for (const auto& [from, to] : m_tree.causes)
            drawCause(m_subtrees[from], m_subtrees[to]);
        for (std::size_t i = 0; i < m_subtrees.size(); ++i)
            drawCard(i);
        if (!m_tree.caption.empty()) {
            const QRectF caption =
                m_picture.pill({margin, m_picture.size.height() + 8}, qs(m_tree.caption), Tone::Info);
            m_picture.size = m_picture.size.expandedTo({caption.right() + margin, caption.bottom() + margin});
        }
        return std::move(m_picture);
    }

private:
    void drawCard(std::size_t index)
    {
        const Subtree& subtree = m_subtrees[index];
        const QRectF rect = subtree.placed();
        const std::size_t own = m_picture.hotspots.size();
        m_picture.add(subtree.card, rect.topLeft());
        m_picture.hotspots[own].item = static_cast<int>(index);
        if (!m_tree.nodes[index].body)
            m_picture.hotspots[own].drag = Qt::Horizontal | Qt::Vertical;
        if (!subtree.pin)
            return;
        if (m_labels == Labels::Short)
            m_picture.box({rect.topLeft() - QPointF(2, 2), QSizeF(9, 9)}, 4.5, theme::accent, {theme::paper, 1.5});
        const double right = std::max(rect.right(), rect.center().x() + labelRight(static_cast<int>(index)));
        m_picture.size = m_picture.size.expandedTo({right + margin, rect.bottom() + spineGap});
    }

    // With a pinned end an edge cannot keep to the spine's right angles.
    static QPainterPath freeEdge(const QRectF& from, const QRectF& to, bool fromAbove)
    {
        const QPointF start(from.center().x(), from.bottom());
        const double side = start.x() > to.center().x() ? 1 : -1;
        const bool intoTop = fromAbove || (start.x() > to.left() - 20 && start.x() < to.right() + 20);
        const QPointF end = intoTop ? QPointF(to.center().x() + (fromAbove ? 0 : side * to.width() / 4), to.top())
                                    : QPointF(side > 0 ? to.right() : to.left(), to.center().y());
        const double pull = std::max(std::abs(end.y() - start.y()) / 2, 30.0);
        QPainterPath edge(start);
        edge.cubicTo(start + QPointF(0, pull),
                     intoTop ? end - QPointF(0, pull)
                             : end + QPointF(side * std::min(std::abs(start.x() - end.x()), 80.0), 0),
                     end);
        return edge;
    }

    double labelRight(int node) const
    {
        return labelIndent + figuresWidth(m_tree.nodes[node].outflow, TextStyle::Small);
    }

    // How far right the spine's nodes and labels reach, from `top` down.
    double spineRight(int node, double top) const
    {
        double right = 0;
        for (std::optional<int> at = node; at && m_subtrees[*at].height() + spineGap > top;) {
            right = std::max({right, m_subtrees[*at].own.right(), labelRight(*at)});
            at = m_tree.nodes[*at].inputs.empty() ? std::nullopt : std::optional(m_tree.nodes[*at].inputs[0]);
        }
        return right;
    }

    void measure(std::size_t index)
    {
        const TreeNode& node = m_tree.nodes[index];
        Subtree& subtree = m_subtrees[index];
        subtree.card = cardOf(node, m_labels);
        const QSizeF size = subtree.card.size;
        subtree.own = {-size.width() / 2, 0, size.width(), size.height()};
        if (node.body) {
            const Subtree& body = m_subtrees[*node.body];
            const double left = body.left + framePadding;
            subtree.own = {-left, 0, std::max(left + body.right + framePadding, size.width()),
                           size.height() + body.height() + framePadding};
        } else if (!node.inputs.empty()) {
            arrangeInputs(node, subtree);
        }
        subtree.left = std::max(subtree.left, -subtree.own.left() + (m_hasCause[index] ? causeRoom : 0));
        subtree.right = std::max({subtree.right, subtree.own.right(), labelRight(static_cast<int>(index))});
    }

    void arrangeInputs(const TreeNode& node, Subtree& subtree) const
    {
        const Subtree& spine = m_subtrees[node.inputs[0]];
        double tallest = 0;
        bool labelled = false;
        for (std::size_t i = 1; i < node.inputs.size(); ++i) {
            tallest = std::max(tallest, m_subtrees[node.inputs[i]].height());
            labelled = labelled || !m_tree.nodes[node.inputs[i]].outflow.empty();
        }
        const double clearance = labelled ? 26 : 18;
        const double top =
            std::max(spine.height() + spineGap, tallest > 0 ? spine.sideBottom + sideGap + tallest + clearance : 0);
        const double sidesBottom =
            std::min(top - clearance, std::max(spine.height(), spine.sideBottom + sideGap + tallest));
        subtree.own.moveTop(top);
        subtree.inputOffsets = {{0, 0}};
        subtree.left = spine.left;
        subtree.sideBottom = tallest > 0 ? subtree.own.center().y() : spine.sideBottom;
        double x = std::max(spineRight(node.inputs[0], sidesBottom - tallest), subtree.own.right());
        for (std::size_t i = 1; i < node.inputs.size(); ++i) {
            const Subtree& side = m_subtrees[node.inputs[i]];
            subtree.inputOffsets.emplace_back(x + sideGap + side.left, sidesBottom - side.height());
            x += sideGap + side.left + side.right;
        }
        subtree.right = std::max(spine.right, x);
    }

    // Frames are drawn here, from the outside in, so that they lie under everything.
    void placeInputs(std::size_t index)
    {
        const TreeNode& node = m_tree.nodes[index];
        const Subtree& subtree = m_subtrees[index];
        for (std::size_t i = 0; i < node.inputs.size(); ++i)
            m_subtrees[node.inputs[i]].origin = subtree.origin + subtree.inputOffsets[i];
        if (node.body) {
            m_subtrees[*node.body].origin = subtree.origin + QPointF(0, subtree.card.size.height());
            m_picture.box(subtree.placed(), 10, theme::chrome, {theme::border, 1, true});
        }
    }

    void drawEdgesInto(std::size_t index)
    {
        const QRectF target = m_subtrees[index].placed();
        const std::vector<int>& inputs = m_tree.nodes[index].inputs;
        for (std::size_t i = 0; i < inputs.size(); ++i) {
            const TreeNode& input = m_tree.nodes[inputs[i]];
            const Subtree& from = m_subtrees[inputs[i]];
            int innermost = inputs[i];
            while (const std::optional<int> body = m_tree.nodes[innermost].body)
                innermost = *body;
            const double x = from.pin ? from.placed().center().x() : from.origin.x();
            QPainterPath edge({x, m_subtrees[innermost].placed().bottom()});
            constexpr double bend = 22;
            const double y = target.top() + m_subtrees[index].card.hotspots.front().rect.center().y();
            edge.lineTo(x, i == 0 ? target.top() : y - bend);
            if (i > 0) {
                edge.quadTo(x, y, x - bend, y);
                edge.lineTo(target.right(), y);
            }
            if (m_subtrees[innermost].pin || m_subtrees[index].pin)
                edge = freeEdge(m_subtrees[innermost].placed(), target, i == 0);
            // The more rows, the thicker.
            const double width = input.rows ? std::min(1.5 + 1.1 * std::log(1.0 + static_cast<double>(*input.rows)),
                                                       4.0 + std::log10(1.0 + static_cast<double>(*input.rows)))
                                            : 2;
            m_picture.path(edge, {}, {theme::faint, width, input.rows == 0});
            drawFigures(m_picture, {x + labelIndent, from.placed().bottom() + (i == 0 ? spineGap / 2 : 14)},
                        input.outflow, TextStyle::Small, theme::muted);
        }
    }

    // Only along one spine; across branches the line would cut through other nodes.
    void drawCause(const Subtree& from, const Subtree& to)
    {
        if (std::abs(from.origin.x() - to.origin.x()) > 0.5 || from.placed().top() < to.placed().bottom())
            return;
        constexpr double bend = 16;
        const QPointF start(from.placed().left(), from.placed().top() + std::min(from.own.height() / 2, 28.0));
        const QPointF end(to.placed().left(), to.placed().top() + to.card.hotspots.front().rect.center().y() + 6);
        const double x = std::max(std::min(start.x(), end.x()) - causeRoom + 8, 1.0);
        QPainterPath arc(start);
        arc.lineTo(x + bend, start.y());
        arc.quadTo(x, start.y(), x, start.y() - bend);
        arc.lineTo(x, end.y() + bend);
        arc.quadTo(x, end.y(), x + bend, end.y());
        arc.lineTo(end);
        const QColor color = theme::colorsOf(Tone::Warning).text;
        m_picture.path(arc, {}, {color, 1.3, true});
        QPainterPath head;
        head.addPolygon(QPolygonF({end, end + QPointF(-7, -4), end + QPointF(-7, 4)}));
        m_picture.path(head, color);
    }

    const Tree& m_tree;
    Labels m_labels;
    std::vector<Subtree> m_subtrees;
    std::vector<bool> m_hasCause;
    Picture m_picture;
};

}  // namespace

Picture treePicture(const Tree& tree, const Pins& pins, Labels labels)
{
    return TreeLayout(tree, pins, labels).draw();
}

namespace {

std::string_view whyNot(const PictureSubject& /*subject*/)
{
    return "";
}

Tree treeToShow(const PictureSubject& subject)
{
    Tree tree = treeOf(*subject.query, subject.tree);
    if (subject.showsKeys)
        addDeclaredKeys(*subject.query, tree);
    return tree;
}

// What the user has arranged with pins stays for as long as it can be read.
Picture draw(const PictureSubject& subject, PictureStyle style, const Progress& /*progress*/)
{
    const Tree tree = treeToShow(subject);
    Picture whole = treePicture(tree, subject.pins, style.labels);
    const auto isPinned = [&subject](const TreeNode& node) { return subject.pins.contains(node.key); };
    const double leastZoom = std::ranges::any_of(tree.nodes, isPinned) ? 0.75 : 0.9;
    if (!style.room.isValid() || zoomToFit(whole.size, style.room) >= leastZoom)
        return whole;
    Picture rows = pageTreePicture(tree, style.room);
    return std::move(zoomToFit(rows.size, style.room) > zoomToFit(whole.size, style.room) ? rows : whole);
}

std::vector<LegendEntry> legend()
{
    return {{"left only (first in the bar)", theme::partColor(0), {}, true},
            {"matched (middle)", theme::partColor(1), {}, true},
            {"right only (last)", theme::partColor(2), {}, true},
            {"pale: dropped", theme::faded(theme::partColor(0), 0.35), {}, true},
            {"rows; thicker is more", {}, {theme::faint, 3}, true},
            {"drops that join's padded rows", {}, {theme::colorsOf(Tone::Warning).text, 1.3, true}}};
}

std::string mermaid(const PictureSubject& subject, const std::string& title, bool dark)
{
    return mermaidOf(treeToShow(subject), title, dark);
}

}  // namespace

const PictureKind treePictureKind{
    .name = "tree",
    .tabTitle = "Join tree",
    .exportTitle = "Join tree",
    .whyNot = whyNot,
    .draw = draw,
    .legend = legend,
    .mermaid = mermaid,
    .marksFindings = true,
    .inHtmlReport = true,
    .showsStructure = true,
};

}  // namespace joinlens
