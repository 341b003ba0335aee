#pragma once

#include "model/backends/pushdown/inquiry.h"

#include <map>
#include <string>

namespace joinlens::pushdown {

/// By the totals' places in `Evidence::followed`.
using AmountFlows = std::map<std::size_t, AmountFlow>;

enum class Totals { Followed, LeftOut };

struct JoinTally {
    CountedJoin join;
    AmountFlows flows = {};
};

/// In one statement, which makes no pairs: it works on groups of rows that the condition cannot tell apart.
JoinTally countJoin(const Inquiry& inquiry, JoinId id, Totals totals, const std::string& purpose);

}  // namespace joinlens::pushdown
