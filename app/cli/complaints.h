#pragma once

#include "app/cli/arguments.h"
#include "model/session/report.h"

#include <ostream>

namespace joinlens {

/// Prints the problems, and returns whether there are any.
bool refuse(const std::vector<FileProblem>& problems, std::ostream& errors);
/// Prints the cause, if it has.
bool hasLostConnection(const Report& report, std::ostream& errors);
/// Under --statements, prints what was sent to the engine.
void showStatements(const CommandLine& arguments, const Report& report, std::ostream& errors);

}  // namespace joinlens
