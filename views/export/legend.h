#pragma once

#include "views/export/export_options.h"
#include "views/pictures/picture.h"

namespace joinlens {

Picture legendOf(const PictureKind& kind, double width);

}  // namespace joinlens
