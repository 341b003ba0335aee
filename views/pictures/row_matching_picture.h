#pragma once

#include "model/present/row_matching.h"
#include "views/pictures/picture_kind.h"

namespace joinlens {

extern const PictureKind rowMatchingPictureKind;

/// As it stands after one of its steps.
Picture rowMatchingPicture(const RowMatching& matching, std::size_t step = SIZE_MAX);

}  // namespace joinlens
