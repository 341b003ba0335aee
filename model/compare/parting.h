#pragma once

#include "model/run/data_comparison.h"
#include "model/run/summary.h"

#include <array>
#include <optional>

namespace joinlens {

struct CountedQuery {
    const BoundQuery& query;
    const RunSummary& summary;
};

/// The first join whose counts differ between the two and are not made up for by a later join or WHERE; or else such a
/// clause. Joins stand for one another if they have the same tables beneath them.
std::optional<Parting> partingOf(const std::array<CountedQuery, 2>& queries);

}  // namespace joinlens
