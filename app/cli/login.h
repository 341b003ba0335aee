#pragma once

#include "app/cli/arguments.h"

namespace joinlens {

/// The password for --connect. If the engine wants one that was not given, and there is a terminal, the user is asked.
std::string passwordFor(const CommandLine& arguments);

}  // namespace joinlens
