#pragma once

#include "views/pictures/picture.h"

#include <QImage>

namespace joinlens {

// A picture in each file format. At scale 1 a unit is a pixel of SVG or PDF, and two of an image.

QByteArray svgOf(const Picture& picture, double scale);
QByteArray pdfOf(const Picture& picture, double scale);
/// Smaller than asked for if it would pass 100 million pixels.
QImage imageOf(const Picture& picture, double scale);
QByteArray pngOf(const Picture& picture, double scale);

}  // namespace joinlens
