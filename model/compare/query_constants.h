#pragma once

#include "model/query/column_hints.h"
#include "model/types/interval.h"

#include <set>
#include <vector>

namespace joinlens {

/// The amounts that some queries mention, whichever column they concern.
struct QueryConstants {
    /// Numbers of rows at which a result may turn: the 15 of `HAVING COUNT(*) > 15`, of `LIMIT 15` or of a rank.
    std::set<int> sizes;
    std::vector<Value> numbers;
    std::vector<Interval> spans;

    void read(const BoundQuery& query, const ConstantReader& constant);
};

}  // namespace joinlens
