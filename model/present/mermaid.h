#pragma once

#include "model/present/pipeline.h"
#include "model/present/table_graph.h"
#include "model/present/tree.h"

namespace joinlens {

/// Flowcharts in Mermaid's language. The title may be empty.
std::string mermaidOf(const Tree& tree, const std::string& title, bool dark);
std::string mermaidOf(const TableGraph& graph, const std::string& title, bool dark);
std::string mermaidOf(const Pipeline& pipeline, const std::string& title, bool dark);

}  // namespace joinlens
