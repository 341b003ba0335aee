// Fixes that give a table fewer rows before it is joined.

#pragma once

#include "model/findings/finding.h"

#include <optional>

namespace joinlens {

/// Of the one relation, or of the first table under the join that multiplies the others.
std::optional<Fix> aggregateFirst(const FindingInput& input, Source repeating);
/// SELECT DISTINCT of the columns that are read.
std::optional<Fix> removeRepeats(const BoundQuery& query, RelationId id);

}  // namespace joinlens
