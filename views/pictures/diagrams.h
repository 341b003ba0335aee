#pragma once

#include "model/present/row_matching.h"
#include "model/present/table_graph.h"
#include "views/pictures/picture.h"

namespace joinlens {

/// A left-deep chain runs down one spine, and what joins it comes in from the right.
/// Each node is a hotspot whose item is its index.
Picture treePicture(const Tree& tree, const Pins& pins = {}, Labels labels = Labels::Short);

Picture graphPicture(const TableGraph& graph);

/// A waterfall for each of the query's totals. Hidden amounts become shares of the largest.
Picture totalsPicture(const QueryReport& query, Labels labels = Labels::Short, bool hideValues = false);

/// As it stands after one of its steps.
Picture matchingPicture(const RowMatching& matching, std::size_t step = SIZE_MAX);

}  // namespace joinlens
