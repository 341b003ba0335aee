#pragma once

#include "model/kylin/join_graph.h"

namespace joinlens::kylin {

/// A group of a query's tables that Kylin matches against one model as a whole.
struct Context {
    JoinGraph graph;
    std::map<int, ExprId> nonNull =
        {};  // The tables that Kylin takes to be non-null, each with the filter that does it.
};

/// A join that Kylin computes itself, between two contexts.
struct Cut {
    JoinId join{};
    std::string why;
};

struct Contexts {
    std::vector<Context> contexts;
    std::vector<Cut> cuts;
};

Contexts contextsOf(const BoundQuery& query, const Catalog& catalog, bool nonEquiJoins);

}  // namespace joinlens::kylin
