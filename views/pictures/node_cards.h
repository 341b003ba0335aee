#pragma once

#include "views/pictures/picture.h"

namespace joinlens {

constexpr double groupHeaderHeight = 32;

/// The node drawn at the origin. For an open group this is only its header, without a frame.
Picture cardOf(const TreeNode& node, Labels labels);

/// Figures in a row, with dots between them. Returns the width.
double drawFigures(Picture& picture, QPointF leftMiddle, const std::vector<Figure>& figures, TextStyle style,
                   QColor color);
double figuresWidth(const std::vector<Figure>& figures, TextStyle style);

}  // namespace joinlens
