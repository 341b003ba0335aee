#pragma once

#include "model/present/tree.h"

namespace joinlens {

// What each kind of node says. The tree links them.

TreeNode relationNode(const QueryReport& report, RelationId id);
TreeNode joinNode(const QueryReport& report, JoinId id);
TreeNode stageNode(const QueryReport& report, StageId id, const Stage& stage);
/// A set operation, VALUES, or a SELECT list.
TreeNode blockNode(const QueryReport& report, BlockId id);
TreeNode resultNode(const QueryReport& report);

}  // namespace joinlens
