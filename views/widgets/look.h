#pragma once

#include "views/pictures/theme.h"

#include <QColor>
#include <QFont>
#include <QString>

namespace joinlens {

namespace theme {

struct Look {
    bool dark = false;
    bool large = false;

    bool operator==(const Look&) const = default;
    double scale() const { return large ? 1.25 : 1; }
    /// Enough for a picture's smallest text to be larger than any around it.
    double pictureScale() const { return large ? 1.55 : 1; }
    /// For one that has the room.
    double mostPictureScale() const { return large ? 2 : 1; }
};

/// The application's font, palette and style sheet. Widgets learn of it from `QEvent::StyleChange`.
void apply(Look look = {});
Look look();

/// For widgets: a colour and a font in the current look.
QColor shown(QColor color);
QFont shown(TextStyle style);

}  // namespace theme

/// Tool tips guess whether text is HTML, and users' text must stay text.
inline QString plainTip(const QString& text)
{
    return text.isEmpty() ? text : "<p style='white-space:pre-wrap'>" + text.toHtmlEscaped() + "</p>";
}

}  // namespace joinlens
