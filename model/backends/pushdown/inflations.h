// As `Run` has them. Where the counts show that no join repeats the rows, nothing is asked.

#pragma once

#include "model/backends/pushdown/inquiry.h"

#include <optional>

namespace joinlens::pushdown {

std::optional<Inflation> inflationOf(const Inquiry& inquiry, ExprId aggregate);
std::optional<Merging> mergingOf(const Inquiry& inquiry, ExprId aggregate);

}  // namespace joinlens::pushdown
