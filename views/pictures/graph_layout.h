#pragma once

#include <QPointF>
#include <QSize>

#include <utility>
#include <vector>

namespace joinlens {

/// Puts the nodes on a grid of unit cells, each in a cell of its own, with short edges that seldom cross and keep clear
/// of other nodes. The same graph always gives the same places. `grid` is its columns and rows, if those matter.
std::vector<QPointF> placeOnGrid(int nodeCount, const std::vector<std::pair<int, int>>& edges, QSize grid = {});

}  // namespace joinlens
