#pragma once

#include "model/report/table_graph.h"
#include "views/diagram/picture.h"

namespace joinlens {

/// A left-deep chain runs down one spine, and what joins it comes in from the right.
Picture treePicture(const Tree& tree);

Picture graphPicture(const TableGraph& graph);

/// A waterfall for each of the query's totals.
Picture totalsPicture(const QueryReport& query);

}  // namespace joinlens
