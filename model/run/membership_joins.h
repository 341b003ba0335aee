#pragma once

#include "model/query/stages.h"

#include <functional>
#include <optional>

namespace joinlens {

using HasResult = std::function<bool(BlockId)>;

/// Adds the join that a block's IN or EXISTS stage stands for. Nothing if the subquery is correlated and more than a
/// filtered table, or needs a block that has no result.
std::optional<JoinId> addMembershipJoin(BoundQuery& query, BlockId owner, const Stage& stage,
                                        const HasResult& hasResult);

}  // namespace joinlens
