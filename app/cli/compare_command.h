#pragma once

#include "app/cli/arguments.h"
#include "model/session/request.h"

#include <ostream>

namespace joinlens {

/// Returns the exit status.
int runCompare(const CommandLine& arguments, const DocumentContent& first, const std::string& second,
               const ServerRequest& server, std::ostream& out, std::ostream& errors);

}  // namespace joinlens
