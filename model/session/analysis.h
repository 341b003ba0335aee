#pragma once

#include "model/session/session.h"

namespace joinlens {

BindOptions bindOptionsFor(Dialect dialect, const Inputs& inputs);

/// Verdicts, the ksqlDB plan with its errors, and model matches; not yet the findings.
QueryReport analyzeStatement(const std::shared_ptr<const BoundScript>& script, const BoundStatement& statement,
                             const Inputs& inputs, const kylin::Settings& settings, SqliteHost& engine);

/// Replaces the query's findings. With an evaluator they also draw on its evidence.
void updateFindings(QueryReport& query, Evaluator* evaluator);

}  // namespace joinlens
