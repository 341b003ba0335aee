#pragma once

#include "model/findings/finding.h"

#include <vector>

namespace joinlens {

const std::vector<const FindingRule*>& findingRules();

/// In text order. Their fixes have not been vetted. A rule that fails on the data gets a notice, and still says what it
/// can without the data. Throws `Interrupted`.
Diagnostics findingsFor(FindingInput input);

}  // namespace joinlens
