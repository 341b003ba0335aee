#pragma once

#include "model/session/report.h"

#include <string_view>

namespace joinlens {

/// A few words for the kind of diagnostic.
std::string_view titleOf(const Diagnostic& diagnostic);
Topic topicOf(const Diagnostic& diagnostic);
Harm harmOf(const Diagnostic& diagnostic);

}  // namespace joinlens
