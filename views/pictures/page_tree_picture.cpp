#include "views/pictures/page_tree_picture.h"

#include "views/pictures/node_cards.h"
#include "views/pictures/row_cards.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <vector>

namespace joinlens {

namespace {

constexpr double margin = 16;
constexpr double gutter = 28;
constexpr double spineX = 24;
constexpr double indent = 40;
constexpr double framePadding = 5;
constexpr double narrowestCard = 240;
constexpr double noteHeight = 18;
constexpr double captionHeight = 28;

/// The tree as one long column, which can be cut between its rows.
class Ladder {
public:
    Ladder(const Tree& tree, double width) : m_tree(tree)
    {
        addBranch(static_cast<int>(tree.nodes.size()) - 1, {0, width, spineX});
        for (const auto& [from, to] : tree.causes) {
            if (m_cards.contains(from) && m_cards.contains(to))
                m_causes.emplace_back(m_cards[from], m_cards[to]);
        }
    }

    double width() const { return m_width; }

    /// Where each column starts, and at last where the final one ends.
    std::vector<double> cuts(double height) const
    {
        std::vector<double> cuts{0};
        for (std::size_t i = 0; i < m_rows.size(); ++i) {
            const double bottom = i + 1 < m_rows.size() ? m_rows[i + 1].top : m_y;
            if (bottom - cuts.back() > height && m_rows[i].top > cuts.back())
                cuts.push_back(m_rows[i].top);
        }
        cuts.push_back(m_y);
        return cuts;
    }

    Picture part(double top, double bottom) const
    {
        Picture picture;
        const QRectF window(-margin, top, m_width + 2 * margin, bottom - top);
        for (const QRectF& frame : m_frames) {
            if (frame.intersects(window))
                picture.box(frame & window, 8, theme::chrome, {theme::border, 1, true});
        }
        for (const Rail& rail : m_rails) {
            if (rail.top < bottom && rail.bottom > top)
                picture.line({rail.x, std::max(rail.top, top)}, {rail.x, std::min(rail.bottom, bottom)}, rail.stroke);
        }
        for (const auto& [from, to] : m_causes) {
            if (window.contains(from) && window.contains(to))
                drawCause(picture, from, to);
        }
        for (const Rung& row : m_rows) {
            if (row.top >= top && row.top < bottom)
                picture.add(row.picture, {});
        }
        return picture;
    }

private:
    struct Lane {
        double left = 0;
        double right = 0;
        double spine = 0;
    };
    struct Rung {
        double top = 0;
        Picture picture = {};
    };
    struct Rail {
        double x = 0;
        double top = 0;
        double bottom = 0;
        Stroke stroke;
    };

    static Stroke strokeOf(const TreeNode& from)
    {
        return {theme::faint, from.rows ? 1.5 + 0.6 * std::log10(1.0 + static_cast<double>(*from.rows)) : 1.8,
                from.rows == 0};
    }

    static void drawCause(Picture& picture, const QRectF& from, const QRectF& to)
    {
        const QColor color = theme::colorsOf(Tone::Warning).text;
        const QPointF end(to.left(), to.top() + 14);
        const double x = std::min(from.left(), to.left()) - 12;
        QPainterPath arc;
        arc.addPolygon(QPolygonF({{from.left(), from.top() + 9}, {x, from.top() + 9}, {x, end.y()}, end}));
        picture.path(arc, {}, {color, 1.3, true});
        QPainterPath head;
        head.addPolygon(QPolygonF({end, end + QPointF(-6, -3.5), end + QPointF(-6, 3.5)}));
        picture.path(head, color);
    }

    // A frame's header stays with the first row in it.
    void startRow()
    {
        if (!std::exchange(m_holdsRow, false))
            m_rows.push_back({.top = m_y});
    }

    QRectF place(int index, const Picture& card, double left)
    {
        const QRectF rect({left, m_y}, card.size);
        m_rows.back().picture.add(card, rect.topLeft());
        m_width = std::max(m_width, rect.right());
        return m_cards[index] = rect;
    }

    void addOutflow(const TreeNode& node, Lane lane)
    {
        drawFigures(m_rows.back().picture, {lane.spine + 8, m_y + 7.5}, node.outflow, TextStyle::Small, theme::muted);
        m_y += node.outflow.empty() ? 9 : 15;
    }

    /// Returns where its rows leave.
    double addBranch(int index, Lane lane)
    {
        lane.right = std::max(lane.right, lane.left + narrowestCard);
        std::vector<int> spine{index};
        while (!m_tree.nodes[spine.back()].inputs.empty())
            spine.push_back(m_tree.nodes[spine.back()].inputs[0]);
        double exit = 0;
        for (auto node = spine.rbegin(); node != spine.rend(); ++node) {
            if (node != spine.rbegin())
                addOutflow(m_tree.nodes[*std::prev(node)], lane);
            exit = m_tree.nodes[*node].body ? addGroup(*node, lane) : addNode(*node, lane, exit);
        }
        return exit;
    }

    double addGroup(int index, Lane lane)
    {
        const TreeNode& node = m_tree.nodes[index];
        startRow();
        const QRectF header = place(index, rowCardOf(node, lane.right - lane.left), lane.left);
        m_y = header.bottom();
        m_holdsRow = true;
        const std::size_t frame = m_frames.size();
        m_frames.emplace_back();
        const Lane inner{std::min(lane.left + framePadding, lane.spine - 8), lane.right - framePadding, lane.spine};
        const double exit = addBranch(node.body.value_or(0), inner);
        m_y += framePadding;
        m_frames[frame] = QRectF(header.topLeft(), QPointF(lane.right, m_y));
        return exit;
    }

    double addNode(int index, Lane lane, double inflow)
    {
        const TreeNode& node = m_tree.nodes[index];
        const double width = lane.right - lane.left;
        const double tableWidth = std::clamp(width * 0.3, 150.0, 240.0);
        const TreeNode* last = node.inputs.size() == 2 ? &m_tree.nodes[node.inputs[1]] : nullptr;
        const bool hasTable = last && last->inputs.empty() && !last->body && width > narrowestCard + tableWidth;
        for (std::size_t i = 1; !hasTable && i < node.inputs.size(); ++i)
            addSide(node.inputs[i], lane, i + 1 == node.inputs.size());
        startRow();
        if (!node.inputs.empty())
            m_rails.push_back({lane.spine, inflow, m_y, strokeOf(m_tree.nodes[node.inputs[0]])});
        constexpr double link = 14;
        const double cardWidth = hasTable ? width - tableWidth - link : width;
        const QRectF card =
            place(index,
                  node.kind == NodeKind::Result
                      ? cardOf(node, Labels::Whole)
                      : rowCardOf(node, node.kind == NodeKind::Table ? std::min(width, 2 * tableWidth) : cardWidth),
                  lane.left);
        double bottom = card.bottom();
        if (hasTable) {
            m_rows.back().picture.line({card.right(), m_y + 12}, {card.right() + link, m_y + 12}, strokeOf(*last));
            bottom =
                std::max(bottom, place(node.inputs[1], rowCardOf(*last, tableWidth), card.right() + link).bottom());
        }
        m_y = bottom;
        return card.bottom();
    }

    // Only the last can go straight down into the card. The others join the spine.
    void addSide(int index, Lane lane, bool isLast)
    {
        const Lane side{lane.spine - spineX + indent, lane.right, lane.spine + indent};
        const double exit = addBranch(index, side);
        addOutflow(m_tree.nodes[index], side);
        const Stroke stroke = strokeOf(m_tree.nodes[index]);
        m_rails.push_back({side.spine, exit, m_y, stroke});
        if (isLast)
            return;
        m_rows.back().picture.line({side.spine, m_y}, {lane.spine, m_y}, stroke);
        m_y += 9;
    }

    const Tree& m_tree;
    std::vector<Rung> m_rows;
    std::vector<Rail> m_rails;
    std::vector<QRectF> m_frames;  // Outer ones first.
    std::map<int, QRectF> m_cards;
    std::vector<std::pair<QRectF, QRectF>> m_causes;
    double m_y = 0;
    double m_width = 0;
    bool m_holdsRow = false;
};

Picture inColumns(const Ladder& ladder, const std::vector<double>& cuts, const std::string& caption)
{
    Picture picture;
    double bottom = 0;
    double x = margin;
    for (std::size_t i = 0; i + 1 < cuts.size(); ++i, x += ladder.width() + gutter) {
        picture.add(ladder.part(cuts[i], cuts[i + 1]), {x, margin - cuts[i]});
        double end = margin + cuts[i + 1] - cuts[i];
        if (i + 2 < cuts.size()) {
            picture.text({x, end + noteHeight / 2}, "continued at the top of the next column", TextStyle::Small,
                         theme::muted);
            end += noteHeight;
        }
        bottom = std::max(bottom, end);
    }
    picture.size = {x - gutter + margin, bottom + margin};
    if (!caption.empty()) {
        const QRectF pill = picture.pill({margin, bottom + captionHeight - 10}, qs(caption), Tone::Info);
        picture.size = picture.size.expandedTo({pill.right() + margin, pill.bottom() + margin});
    }
    return picture;
}

}  // namespace

Picture pageTreePicture(const Tree& tree, QSizeF room)
{
    constexpr double usualWidth = 660;
    constexpr int mostAttempts = 50;
    const double around = 2 * margin + noteHeight + (tree.caption.empty() ? 0 : captionHeight);
    constexpr int fineAttempts = 10;
    for (int attempt = 1;; ++attempt) {
        const auto columns = static_cast<std::size_t>(std::max(std::round(room.width() / usualWidth), 1.0));
        const Ladder ladder(tree, (room.width() - 2 * margin + gutter) / static_cast<double>(columns) - gutter);
        const std::vector<double> cuts = ladder.cuts(room.height() - around);
        if (cuts.size() <= columns + 1 || attempt == mostAttempts)
            return inColumns(ladder, cuts, tree.caption);
        room *= attempt <= fineAttempts ? 1.04 : 1.1;
    }
}

}  // namespace joinlens
