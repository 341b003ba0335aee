#include "views/widgets/panels/model_row.h"

#include "views/widgets/look.h"

#include <QPainter>

#include <utility>

namespace joinlens {

namespace {

using theme::TextStyle;

QString markOf(Tone tone)
{
    switch (tone) {
    case Tone::Good: return "✓";
    case Tone::Bad: return "!";
    case Tone::Neutral: return "✗";
    case Tone::Warning: return "○";
    case Tone::Info: break;
    }
    return {};
}

}  // namespace

ModelRow::ModelRow(QString name, QString verdict, Tone tone)
    : m_name(std::move(name)), m_verdict(std::move(verdict)), m_tone(tone)
{
    setText(m_verdict.isEmpty() ? m_name : m_name + ": " + m_verdict);
    // An ampersand in a name is no mnemonic.
    setShortcut({});
    setToolTip(plainTip(text()));
    setCheckable(true);
    setAttribute(Qt::WA_Hover);
    setCursor(Qt::PointingHandCursor);
    setFocusPolicy(Qt::TabFocus);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
}

QSize ModelRow::sizeHint() const
{
    return {100, qRound(20 * theme::look().scale())};
}

void ModelRow::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    if (isChecked() || underMouse() || hasFocus()) {
        painter.setPen(hasFocus() ? QPen(theme::shown(theme::accent)) : Qt::NoPen);
        painter.setBrush(theme::shown(isChecked() ? theme::accentWash : theme::chrome));
        painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 4, 4);
    }
    const QColor color = theme::shown(m_tone == Tone::Neutral ? theme::muted : theme::colorsOf(m_tone).text);
    const auto write = [&](const QString& words, TextStyle style, QColor ink, int left, int room) {
        painter.setFont(theme::shown(style));
        painter.setPen(ink);
        const QString fitting = painter.fontMetrics().elidedText(words, Qt::ElideRight, room);
        painter.drawText(QRect(left, 0, room, height()), Qt::AlignVCenter, fitting);
        return left + painter.fontMetrics().horizontalAdvance(fitting);
    };
    write(markOf(m_tone), TextStyle::SmallBold, color, 5, height());
    const int room = width() - height() - 4;
    const int verdictWidth = QFontMetrics(theme::shown(TextStyle::Small)).horizontalAdvance(m_verdict) + 10;
    const int end = write(m_name, TextStyle::SmallBold, theme::shown(theme::ink), height(),
                          std::max(room * 3 / 5, room - verdictWidth));
    write(m_verdict, TextStyle::Small, color, end + 8, width() - end - 10);
}

}  // namespace joinlens
