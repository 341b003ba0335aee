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

/// That join and those right above it, as far as it is cheaper to count them together.
std::vector<JoinId> chainFrom(const Inquiry& inquiry, JoinId first);
/// In one statement, in which each join's rows are made once and kept for the next. Where they are too many to keep,
/// the later joins are left out.
std::map<JoinId, JoinTally> countChain(const Inquiry& inquiry, const std::vector<JoinId>& chain,
                                       const std::string& purpose);

}  // namespace joinlens::pushdown
