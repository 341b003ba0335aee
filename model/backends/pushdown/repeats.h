// As `Run` has them.

#pragma once

#include "model/backends/pushdown/join_input.h"

#include <vector>

namespace joinlens::pushdown {

KeyShape shapeOf(const JoinInput& input);
Repeats repeatsOf(const JoinInput& input, const std::vector<ExprId>& values);

}  // namespace joinlens::pushdown
