#pragma once

#include "views/pictures/theme.h"

#include <QPainterPath>

class QPainter;

namespace joinlens {

using theme::TextStyle;

struct Stroke {
    QColor color = {};  // Invalid for none.
    double width = 1;
    bool dashed = false;
};

struct PathShape {
    QPainterPath path;
    QColor fill;
    Stroke stroke;
};

struct TextShape {
    QPointF baseline;
    QString text;
    TextStyle style{};
    QColor color;
    double width = 0;
};

/// On the screen a tool tip has what is cut short; in a file nothing is.
enum class Labels { Short, Whole };

/// A part of a picture that answers to the pointer.
struct Hotspot {
    QRectF rect;
    std::optional<Step> step = {};  // It is that node, and can be selected.
    SourceRange range = {};
    std::optional<RowChoice> rows = {};
    std::string foldKey = {};
    QString tip = {};
    std::optional<int> item = {};  // Whatever the picture counts: a record, a row, a node.
    Qt::Orientations drag = {};    // The ways in which it can be dragged.
    bool flagged = false;          // It has a finding.
    bool current = false;          // It is kept in sight, and Shift with an arrow key drags it.
};

/// One scene, painted the same way for the screen and for every file.
class Picture {
public:
    QSizeF size;
    bool dark = false;  // Its colours are those of the light look, and are turned as they are painted.
    std::vector<std::variant<PathShape, TextShape>> shapes;
    std::vector<Hotspot> hotspots;  // Later ones lie on top.

    void path(const QPainterPath& outline, QColor fill, Stroke stroke = {});
    void box(const QRectF& rect, double radius, QColor fill, Stroke stroke = {});
    void line(QPointF from, QPointF to, Stroke stroke);
    /// `at` is the middle of the text's left edge. Returns its rectangle.
    QRectF text(QPointF at, const QString& text, TextStyle style, QColor color);
    QRectF centredText(QPointF centre, const QString& text, TextStyle style, QColor color);
    QRectF pill(QPointF leftMiddle, const QString& text, Tone tone);
    /// A finding's number in a dot.
    void marker(QPointF centre, const QString& number);
    QColor painted(QColor color) const { return dark ? theme::inDark(color) : color; }
    void add(const Picture& other, QPointF offset);

    void paint(QPainter& painter, const QRectF& visible) const;
    /// All of its words, one text to a line.
    QString words() const;
};

double textWidth(const QString& text, TextStyle style);
double pillWidth(const QString& text);
QString elided(const QString& text, TextStyle style, double width);
/// Breaks at spaces where it can. The last line ends in an ellipsis if there is more.
QStringList wrapped(const QString& text, TextStyle style, double width, int mostLines);

}  // namespace joinlens
