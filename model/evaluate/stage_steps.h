#pragma once

#include "model/evaluate/evaluator.h"

namespace joinlens {

StageRun runStage(Evaluator& evaluator, const Block& block, const Stage& stage, const SharedRowSet& rows);

/// Fills in the result and the origin of its rows, from the branches' results.
void runSetOperation(Evaluator& evaluator, const Block& block, const std::vector<SharedTable>& branches, BlockRun& run);

}  // namespace joinlens
