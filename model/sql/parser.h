#pragma once

#include "model/sql/syntax.h"

namespace joinlens {

/// Always returns a tree. What could not be read is `Broken`, and has an error among the diagnostics.
/// Reading starts at `offset`; ranges count from the start of `text` all the same.
syntax::Script parseScript(std::string_view text, Dialect dialect, int offset = 0);

}  // namespace joinlens
