#pragma once

#include "views/export/export_options.h"
#include "views/pictures/picture.h"

namespace joinlens {

Picture legendOf(const PictureKind& kind, double width, bool structureOnly = false);

}  // namespace joinlens
