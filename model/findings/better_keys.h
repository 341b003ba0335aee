#pragma once

#include "model/findings/finding.h"
#include "model/run/suggestions.h"

#include <optional>

namespace joinlens {

struct BetterKey {
    Suggestion suggestion;
    std::string counts;  // In words.
    std::vector<Fix> fixes;
};

/// If the join uses part of a declared key of that side, and the other side has columns named like the rest.
std::optional<Fix> completeTheKey(const FindingInput& input, JoinId id, Side repeating);
/// The best other way to join the two tables that a join's keys read, if it matches any rows. Huge tables get none.
std::optional<BetterKey> betterKey(const FindingInput& input, JoinId join);

}  // namespace joinlens
