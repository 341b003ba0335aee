#pragma once

#include "model/session/stages.h"

#include <functional>

namespace joinlens {

/// Says how things stand with the engine, and which of the script's tables it lacks.
void addServerState(Report& report, const Job& job);
/// All that follows the analysis, when an engine does the counting. It gets the report each time that it has grown.
void countOnServer(Report& report, const Job& job, const std::function<void(const Report&)>& publish);

}  // namespace joinlens
