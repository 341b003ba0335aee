#pragma once

#include "model/session/report.h"

namespace joinlens {

/// Names that could complete `typed`, sorted. With a qualifier they are that table's columns.
/// `offset` picks the query whose aliases count; the report may be a few keystrokes old.
std::vector<std::string> completions(const Report& report, int offset, std::string_view qualifier,
                                     std::string_view typed);

}  // namespace joinlens
