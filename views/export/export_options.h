#pragma once

#include "views/pictures/picture_kind.h"

#include <string>

namespace joinlens {

struct ExportOptions {
    const PictureKind* picture = pictureKinds().front();
    std::string title = {};
    bool callouts = true;
    bool legend = false;
    bool sql = false;
    bool keyTables = false;
    bool hideValues = false;
    bool footer = true;
    bool dark = false;
    double scale = 1;

    DataValues values() const { return hideValues ? DataValues::Hidden : DataValues::Shown; }
};

}  // namespace joinlens
