#pragma once

#include "model/present/pipeline.h"
#include "views/pictures/picture_kind.h"

namespace joinlens {

extern const PictureKind pipelinePictureKind;

/// Each card is a hotspot whose range is its statement. `current` is an offset in the one that stands out.
Picture pipelinePicture(const Pipeline& pipeline, Labels labels, std::optional<int> current = {});

}  // namespace joinlens
