#include "views/pictures/layered_layout.h"

#include "model/base/ui_thread.h"

#include <algorithm>
#include <cassert>
#include <map>
#include <numeric>

namespace joinlens {

namespace {

constexpr double sideGap = 20;
constexpr double rowGap = 32;
constexpr double shelfWidth = 800;
constexpr int sweeps = 4;

/// A node, or the place where a long edge passes a row.
struct Place {
    QSizeF size{0, 0};
    int row = 0;
    std::vector<int> above = {};
    std::vector<int> below = {};
    double x = 0;  // Of its centre.
    double top = 0;
    double rowHeight = 0;
};

using Rows = std::map<int, std::vector<int>>;

class Layerer {
public:
    Layerer(const std::vector<QSizeF>& nodes, const std::vector<std::pair<int, int>>& edges)
        : m_edges(edges), m_nodeCount(static_cast<int>(nodes.size())), m_inputs(nodes.size())
    {
        for (const QSizeF& size : nodes)
            m_places.push_back({size});
        for (const auto& [from, to] : edges)
            m_inputs[to].push_back(from);
    }

    LayeredLayout run() &&
    {
        assignRows();
        std::vector<std::vector<int>> chains;
        for (const auto& [from, to] : m_edges)
            chains.push_back(chain(from, to));
        LayeredLayout layout;
        layout.size = shelve(parts());
        for (int node = 0; node < m_nodeCount; ++node) {
            const Place& spot = m_places[node];
            layout.nodes.emplace_back(QPointF(spot.x - spot.size.width() / 2, spot.top), spot.size);
        }
        for (const std::vector<int>& chained : chains)
            layout.routes.push_back(route(chained));
        return layout;
    }

private:
    enum class State { New, Open, Done };

    // An input that is still open closes a circle.
    void descend(int node, std::vector<State>& states)
    {
        states[node] = State::Open;
        for (const int input : m_inputs[node]) {
            if (states[input] == State::New)
                descend(input, states);
            if (states[input] == State::Done)
                m_places[node].row = std::max(m_places[node].row, m_places[input].row + 1);
        }
        states[node] = State::Done;
    }

    void assignRows()
    {
        std::vector states(m_nodeCount, State::New);
        for (int node = 0; node < m_nodeCount; ++node) {
            if (states[node] == State::New)
                descend(node, states);
        }
        // A node without inputs stands just above its first reader.
        std::map<int, int> firstReaders;
        for (const auto& [from, to] : m_edges) {
            if (m_inputs[from].empty()) {
                int& row = firstReaders.try_emplace(from, m_places[to].row).first->second;
                row = std::min(row, m_places[to].row);
            }
        }
        for (const auto& [node, row] : firstReaders)
            m_places[node].row = row - 1;
    }

    std::vector<int> chain(int from, int to)
    {
        const int direction = m_places[from].row <= m_places[to].row ? 1 : -1;
        std::vector<int> chained{from};
        for (int row = m_places[from].row + direction; direction * row < direction * m_places[to].row;
             row += direction) {
            chained.push_back(static_cast<int>(m_places.size()));
            m_places.push_back({.row = row});
        }
        chained.push_back(to);
        for (std::size_t i = 1; i < chained.size(); ++i) {
            const auto [upper, lower] =
                direction > 0 ? std::pair(chained[i - 1], chained[i]) : std::pair(chained[i], chained[i - 1]);
            m_places[upper].below.push_back(lower);
            m_places[lower].above.push_back(upper);
        }
        return chained;
    }

    // Inputs come first and in their order, so a tree has no crossing from the start.
    void collect(int spot, std::vector<bool>& seen, Rows& rows, std::vector<int>& pending) const
    {
        if (seen[spot])
            return;
        seen[spot] = true;
        for (const int input : m_places[spot].above)
            collect(input, seen, rows, pending);
        rows[m_places[spot].row].push_back(spot);
        pending.insert(pending.end(), m_places[spot].below.begin(), m_places[spot].below.end());
    }

    Rows connectedTo(int start, std::vector<bool>& seen) const
    {
        Rows rows;
        std::vector<int> pending{start};
        for (std::size_t i = 0; i < pending.size(); ++i)
            collect(pending[i], seen, rows, pending);
        return rows;
    }

    std::vector<Rows> parts() const
    {
        std::vector<Rows> all;
        std::vector<bool> found(m_places.size());
        std::vector<bool> ordered(m_places.size());
        for (int node = 0; node < m_nodeCount; ++node) {
            if (found[node])
                continue;
            const int last = connectedTo(node, found).rbegin()->second.front();
            all.push_back(connectedTo(last, ordered));
        }
        return all;
    }

    // As near to where they are as they can be without overlapping: neighbours that collide move as one block.
    void spread(const std::vector<int>& row)
    {
        struct Block {
            double sum = 0;
            int count = 0;
            double start() const { return sum / count; }
        };
        std::vector<double> offsets;
        std::vector<Block> blocks;
        double used = 0;
        for (const int spot : row) {
            offsets.push_back(used + m_places[spot].size.width() / 2);
            used += m_places[spot].size.width() + sideGap;
            Block block{m_places[spot].x - offsets.back(), 1};
            for (; !blocks.empty() && blocks.back().start() > block.start(); blocks.pop_back())
                block = {block.sum + blocks.back().sum, block.count + blocks.back().count};
            blocks.push_back(block);
        }
        std::size_t next = 0;
        for (const Block& block : blocks) {
            for (const std::size_t end = next + block.count; next < end; ++next)
                m_places[row[next]].x = block.start() + offsets[next];
        }
    }

    void align(std::vector<int>& row, std::vector<int> Place::*neighbours)
    {
        for (const int index : row) {
            const std::vector<int>& others = m_places[index].*neighbours;
            const auto addPlace = [this](double sum, int other) { return sum + m_places[other].x; };
            if (!others.empty())
                m_places[index].x =
                    std::accumulate(others.begin(), others.end(), 0.0, addPlace) / static_cast<double>(others.size());
        }
        std::ranges::stable_sort(row, {}, [this](int spot) { return m_places[spot].x; });
        spread(row);
    }

    QRectF arrange(Rows& rows)
    {
        spread(rows.rbegin()->second);
        for (int sweep = 0; sweep < sweeps; ++sweep) {
            for (auto row = rows.rbegin(); row != rows.rend(); ++row)
                align(row->second, &Place::below);
            for (auto& [number, row] : rows)
                align(row, &Place::above);
        }
        QRectF bounds;
        double top = 0;
        for (const auto& [number, row] : rows) {
            double height = 0;
            for (const int spot : row)
                height = std::max(height, m_places[spot].size.height());
            for (const int index : row) {
                Place& spot = m_places[index];
                spot.top = top;
                spot.rowHeight = height;
                bounds |= QRectF(spot.x - spot.size.width() / 2, top, std::max(spot.size.width(), 1.0), height);
            }
            top += height + rowGap;
        }
        return bounds;
    }

    QSizeF shelve(std::vector<Rows> all)
    {
        std::vector<QRectF> bounds;
        double width = shelfWidth;
        for (Rows& rows : all)
            width = std::max(width, bounds.emplace_back(arrange(rows)).width());
        QSizeF size(0, 0);
        QPointF place;
        for (std::size_t i = 0; i < all.size(); ++i) {
            if (place.x() + bounds[i].width() > width)
                place = {0, size.height() + rowGap};
            for (const auto& [number, row] : all[i]) {
                for (const int spot : row) {
                    m_places[spot].x += place.x() - bounds[i].left();
                    m_places[spot].top += place.y();
                }
            }
            size = size.expandedTo({place.x() + bounds[i].width(), place.y() + bounds[i].height()});
            place.rx() += bounds[i].width() + sideGap;
        }
        return size;
    }

    // The edges at one side of a node share its width, in the order in which they lie.
    double port(const Place& spot, const std::vector<int>& neighbours, int neighbour) const
    {
        const auto before =
            std::ranges::count_if(neighbours, [&](int other) { return m_places[other].x < m_places[neighbour].x; });
        const double share = (static_cast<double>(before) + 0.5) / static_cast<double>(neighbours.size());
        return spot.x + spot.size.width() * (share - 0.5);
    }

    QPolygonF route(std::vector<int> chained) const
    {
        const bool upwards = m_places[chained.front()].row > m_places[chained.back()].row;
        if (upwards)
            std::ranges::reverse(chained);
        // Beside the edge that runs down between the same two nodes.
        const double shift = upwards ? sideGap : 0;
        QPolygonF points;
        for (std::size_t i = 0; i + 1 < chained.size(); ++i) {
            const Place& spot = m_places[chained[i]];
            const double x = i == 0 ? port(spot, spot.below, chained[1]) + shift : spot.x;
            points << QPointF(x, spot.top + spot.size.height()) << QPointF(x, spot.top + spot.rowHeight);
        }
        const Place& last = m_places[chained.back()];
        const QPointF end(port(last, last.above, chained[chained.size() - 2]) + shift, last.top);
        points << end << end;
        if (upwards)
            std::reverse(points.begin(), points.end());
        return points;
    }

    const std::vector<std::pair<int, int>>& m_edges;
    int m_nodeCount;
    std::vector<std::vector<int>> m_inputs;
    std::vector<Place> m_places;
};

}  // namespace

LayeredLayout placeInLayers(const std::vector<QSizeF>& nodes, const std::vector<std::pair<int, int>>& edges)
{
    assert(!UiThreadMark::isHere());
    return Layerer(nodes, edges).run();
}

}  // namespace joinlens
