#pragma once

#include "model/backends/pushdown/inquiry.h"

#include <optional>

namespace joinlens::pushdown {

/// As `Run` has it. The row is found again by its values, so of several that agree in all of them, any one is taken.
std::optional<Trace> traceOf(const Inquiry& inquiry, const RowRef& row);

}  // namespace joinlens::pushdown
