#pragma once

#include "views/pictures/picture.h"

namespace joinlens {

constexpr double groupHeaderHeight = 32;

/// The node drawn at the origin. For an open group this is only its header, without a frame.
Picture cardOf(const TreeNode& node, Labels labels);

// Parts that compact cards have too.
double markersWidth(const TreeNode& node);
void drawMarkers(Picture& card, const TreeNode& node, QPointF rightMiddle);
void drawSymbol(Picture& card, const TreeNode& node, QPointF centre);
/// With its labels.
double barWidth(const CountBar& bar);
void drawBar(Picture& card, const CountBar& bar, const QRectF& area, bool labelled = true);
void drawFoldArrow(Picture& card, const TreeNode& node, QPointF leftMiddle, double titleRight);
Picture withNotes(Picture card, const std::vector<Note>& notes);

/// Figures in a row, with dots between them. Returns the width.
double drawFigures(Picture& picture, QPointF leftMiddle, const std::vector<Figure>& figures, TextStyle style,
                   QColor color);
double figuresWidth(const std::vector<Figure>& figures, TextStyle style);

}  // namespace joinlens
