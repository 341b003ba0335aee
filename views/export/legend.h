#pragma once

#include "views/diagram/picture.h"
#include "views/export/export_options.h"

namespace joinlens {

Picture legendOf(PictureKind kind, double width);

}  // namespace joinlens
