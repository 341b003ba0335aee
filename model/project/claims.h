// What a lesson can claim about its last query.

#pragma once

#include "model/session/report.h"

#include <string>
#include <string_view>
#include <vector>

namespace joinlens {

const std::vector<std::string>& claimAspects();
/// "the number of rows"
std::string_view aspectInWords(const std::string& aspect);
/// As a claim would have it. The report must have a query.
std::string factOf(const Report& report, const std::string& aspect);

}  // namespace joinlens
