#pragma once

#include "views/diagram/picture.h"

namespace joinlens {

/// Whether the path ends in .svg, .png or .pdf.
bool isPictureFile(const std::string& path);

/// In the format that the path's ending names. Throws `FileError`.
void savePicture(const Picture& picture, const std::string& path);

}  // namespace joinlens
