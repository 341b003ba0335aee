#pragma once

#include "views/pictures/picture.h"

namespace joinlens {

/// A node that wide, with its parts following one another like the words of a paragraph, so that it takes few lines.
/// For an open group it is the header, without a frame.
Picture rowCardOf(const TreeNode& node, double width);

}  // namespace joinlens
