#pragma once

#include "model/backends/pushdown/inquiry.h"

namespace joinlens::pushdown {

/// As `Run` has it.
JoinSample sampleOf(const Inquiry& inquiry, JoinId join);
/// 1, 0, or NULL if it is unknown.
std::string truthSql(std::string_view test);
Truth truthOf(const Value& value);

}  // namespace joinlens::pushdown
