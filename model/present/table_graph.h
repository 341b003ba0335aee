#pragma once

#include "model/session/report.h"

namespace joinlens {

struct GraphNode {
    RelationId relation{};
    std::string title;
    std::string alias;
    std::string detail;
    SourceRange range;
};

struct GraphEdge {
    int from = 0;  // For an outer join: the side that is kept.
    int to = 0;
    std::string label;  // The columns or the condition, short.
    std::string condition;
    std::optional<std::pair<std::string, std::string>>
        columns;                      // Of `from` and of `to`, if two other names are equated.
    JoinKind kind = JoinKind::Inner;  // In effect.
    std::optional<JoinId> join;
    SourceRange range;
};

/// One node for each table, and one edge for each condition that links two.
struct TableGraph {
    std::vector<GraphNode> nodes;
    std::vector<GraphEdge> edges;
};

TableGraph tableGraphOf(const QueryReport& report);

}  // namespace joinlens
