#pragma once

#include "model/backends/pushdown/evidence.h"
#include "model/backends/pushdown/pushdown_backend.h"

#include <functional>

namespace joinlens::pushdown {

/// Asks the engine for all that a run knows when it is opened. Failures go into the evidence.
void gatherEvidence(Evidence& evidence, const Progress& progress, const std::function<void(Milestone)>& counted);
/// The same for the one join that stands for an IN or EXISTS. Throws `SqlError`.
void gatherMembership(Evidence& evidence, JoinId join, const Progress& progress);

}  // namespace joinlens::pushdown
