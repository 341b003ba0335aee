#pragma once

#include "model/session/comparisons.h"

#include <array>
#include <string>

namespace joinlens {

struct ComparisonOutput {
    std::array<std::string, 2> scriptNames;
    Count rowLimit = 1000;  // Of the rows that differ on the user's data. Counts always cover all.
};

/// See docs/compare.md for the fields.
std::string jsonOf(const ScriptComparison& compared, const ComparisonOutput& options);
/// If a script has errors, only those.
std::string textOf(const ScriptComparison& compared, const ComparisonOutput& options);

}  // namespace joinlens
