#pragma once

#include "views/pictures/picture.h"

#include <optional>

namespace joinlens {

/// The tree with a line for each node, down a spine on the left, and the whole card only for `open`. A subquery stands
/// beside the spine's nodes where that keeps within the width, and else below them.
Picture compactTreePicture(Tree tree, std::optional<Step> open, double width);
/// The same with the whole card for every join.
Picture compactTreeWithWholeJoins(Tree tree, double width);

}  // namespace joinlens
