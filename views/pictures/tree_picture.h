#pragma once

#include "views/pictures/picture_kind.h"

namespace joinlens {

extern const PictureKind treePictureKind;

/// A left-deep chain runs down one spine, and what joins it comes in from the right.
/// Each node is a hotspot whose item is its index.
Picture treePicture(const Tree& tree, const Pins& pins = {}, Labels labels = Labels::Short);

}  // namespace joinlens
