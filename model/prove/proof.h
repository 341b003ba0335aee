#pragma once

#include "model/base/source.h"

#include <string>
#include <string_view>
#include <vector>

namespace joinlens {

struct RewriteStep {
    std::string_view rule;
    std::size_t query = 0;  // 0 for the first of the two.
    SourceRange range;      // In that query's script. Empty if the step is about no one place.
    std::string words;      // A sentence.
};

/// Rewrites that keep a query's result, and that make two queries the same.
struct Proof {
    std::vector<RewriteStep> steps;
    std::vector<std::string> assumptions;  // The declarations that it relies on, such as "orders.id is unique".
};

}  // namespace joinlens
