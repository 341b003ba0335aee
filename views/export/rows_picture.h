#pragma once

#include "model/findings/wording.h"
#include "model/run/grid.h"
#include "views/pictures/picture.h"

#include <QString>

namespace joinlens {

struct RowsStyle {
    double width = 0;
    std::size_t mostRows = 0;
    DataValues values = DataValues::Shown;
    bool countsRows = true;  // Beside the title.
};

/// The first rows and columns of a grid, within a width. It says how many of each are left out.
Picture rowsPicture(const QString& title, const Listing& listing, const RowsStyle& style);

}  // namespace joinlens
