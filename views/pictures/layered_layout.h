#pragma once

#include <QPolygonF>
#include <QRectF>

#include <utility>
#include <vector>

namespace joinlens {

struct LayeredLayout {
    std::vector<QRectF> nodes;
    /// For each edge, from its first node to its second. Every other stretch is upright, and passes a row of nodes.
    std::vector<QPolygonF> routes;
    QSizeF size;
};

/// Puts the nodes in rows, so that edges run downwards unless they close a circle, and keep clear of other nodes.
/// Parts that are not connected stand side by side, and then below each other.
LayeredLayout placeInLayers(const std::vector<QSizeF>& nodes, const std::vector<std::pair<int, int>>& edges);

}  // namespace joinlens
