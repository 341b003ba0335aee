#pragma once

#include "views/pictures/picture.h"

namespace joinlens {

/// A node on one line, at least that wide. One that is `open` shows all that it has. For an open group it is the
/// header.
Picture compactCardOf(const Tree& tree, const TreeNode& node, bool open, double leastWidth = 0);

}  // namespace joinlens
