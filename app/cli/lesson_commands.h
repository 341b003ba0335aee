#pragma once

#include "app/cli/arguments.h"

#include <ostream>

namespace joinlens {

/// Lists the bundled lessons, or checks those that are named. Returns the exit status.
int runLessons(const CommandLine& arguments, std::ostream& out);
int runMark(const CommandLine& arguments, std::ostream& out, std::ostream& errors);
int runHandout(const CommandLine& arguments);

}  // namespace joinlens
