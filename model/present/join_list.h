#pragma once

#include "model/session/report.h"

#include <optional>
#include <string>
#include <vector>

namespace joinlens {

struct JoinListEntry {
    /// A number that may be one that a finding is about.
    struct Measure {
        Count count = 0;
        bool flagged = false;
    };

    JoinId join{};
    std::string owner;  // Its CTE or subquery, or "main query".
    std::string title;  // "orders + customers"
    Measure lost = {};
    Measure mostCopies = {};  // Of one row.
    std::vector<int> findings = {};
};

/// In text order.
std::vector<JoinListEntry> joinListOf(const QueryReport& report);

}  // namespace joinlens
