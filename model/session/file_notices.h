#pragma once

#include "model/session/inputs.h"

namespace joinlens {

constexpr const char* fileNoticeCode = "data-notice";

/// What is guessed about a file, and what is still ambiguous, depends on the types that the script declares for it.
void addFileNotices(Report& report, const Inputs& inputs, const Progress& progress);

}  // namespace joinlens
