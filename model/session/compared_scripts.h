#pragma once

#include "model/session/stages.h"

#include <array>
#include <string>

namespace joinlens {

/// The analysis of two scripts, each of which also has the tables that only the other declares.
std::array<Report, 2> analyzeTogether(const std::array<std::string, 2>& scripts, const Job& job);

/// Runs both on the same rows. A table has those that the first script inserts, or else those of the second.
/// Returns what the user should know of that. Throws `SqlError` if it is not clear which rows are meant.
std::vector<std::string> evaluateTogether(std::array<Report, 2>& reports, const Job& job);

}  // namespace joinlens
