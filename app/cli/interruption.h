#pragma once

#include "model/base/progress.h"

namespace joinlens {

/// For a command's work.
const Progress& commandProgress();
/// Ctrl-C and SIGTERM then cancel that rather than end the program at once, since a server would go on with its
/// statement. A second signal does end it.
void cancelOnSignals();

}  // namespace joinlens
