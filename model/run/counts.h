#pragma once

#include "model/query/steps.h"

#include <map>
#include <string>

namespace joinlens {

using Count = std::uint64_t;

/// How the rows of one input of a join fared.
struct SideCounts {
    Count rows = 0;
    Count unmatched = 0;
    Count nullKeys = 0;
    Count mostPartners = 0;
};

/// Of the join as written, before WHERE.
struct JoinCounts {
    SideCounts left;
    SideCounts right;
    Count matchedPairs = 0;
    Count outputRows = 0;
    /// How many of its padded rows each later stage of its block drops. Stages that drop none are left out.
    std::map<StageId, Count> paddedDropped = {};

    const SideCounts& side(Side which) const { return which == Side::Left ? left : right; }
};

/// "1:N": whether rows on each side have one partner at most, in this data.
inline std::string observedCardinality(const JoinCounts& counts)
{
    const bool manyRight = counts.left.mostPartners > 1;
    if (counts.right.mostPartners > 1)
        return manyRight ? "N:M" : "N:1";
    return manyRight ? "1:N" : "1:1";
}

}  // namespace joinlens
