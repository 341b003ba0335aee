#pragma once

#include "model/prove/plans/plan.h"

#include <vector>

namespace joinlens::prove {

/// Places in two plans, side by side.
struct ColumnPairing {
    std::vector<int> ours;
    std::vector<int> theirs;

    bool operator==(const ColumnPairing&) const = default;
};

/// Which of their columns might be the same as those that are read of ours, the likeliest way first. It is yet to be
/// proved. The columns that cannot be moved come first in each.
std::vector<ColumnPairing> guessPairings(Plan ours, const std::vector<int>& readOfOurs, Plan theirs,
                                         const std::vector<int>& readOfTheirs);

}  // namespace joinlens::prove
