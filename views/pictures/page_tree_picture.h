#pragma once

#include "views/pictures/picture.h"

namespace joinlens {

/// The tree with all of its words, for a page: each node is a wide row with its table beside it, and a subquery is
/// indented. The rows run on in as many columns as fill the room best.
Picture pageTreePicture(const Tree& tree, QSizeF room);

}  // namespace joinlens
