#pragma once

#include "app/cli/arguments.h"

#include <ostream>

namespace joinlens {

/// Runs any command but `Window`, and returns the exit status. `Export` needs a `QGuiApplication`.
int runCommand(const CommandLine& arguments, std::ostream& out, std::ostream& errors);

}  // namespace joinlens
