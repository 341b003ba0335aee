#pragma once

#include "model/findings/finding.h"

#include <optional>

namespace joinlens {

/// Which operand of the comparison is the text, if text that is no literal meets a number.
std::optional<std::size_t> textOperand(const FindingInput& input, const Expr& comparison);

}  // namespace joinlens
