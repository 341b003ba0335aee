#pragma once

#include "model/connections/connection.h"

namespace joinlens::mysql {

/// The most rows that any step handles, from what EXPLAIN has answered.
std::optional<double> mostRowsInPlan(const std::vector<AnswerColumn>& columns, const std::vector<Row>& steps);

}  // namespace joinlens::mysql
