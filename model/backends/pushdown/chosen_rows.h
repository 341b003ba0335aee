// As `Run` has them.

#pragma once

#include "model/backends/pushdown/inquiry.h"

#include <optional>

namespace joinlens::pushdown {

SharedGrid gridOf(const Inquiry& inquiry, const RowChoice& choice);
std::optional<RowExamples> examplesOf(const Inquiry& inquiry, const RowChoice& choice);

}  // namespace joinlens::pushdown
