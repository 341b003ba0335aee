#pragma once

#include "views/widgets/look.h"

#include <QLabel>
#include <QScrollArea>

class QBoxLayout;
class QMenu;
class QPushButton;

namespace joinlens {

/// Wrapped plain text. With an action it answers to a click or to Enter.
class TextLine : public QLabel {
    Q_OBJECT

public:
    explicit TextLine(const QString& text, theme::TextStyle style = theme::TextStyle::Body, QColor color = theme::ink);

    void setAction(std::function<void()> action);
    /// Also acts when the pointer or the focus reaches it.
    void setEagerAction(std::function<void()> action);

protected:
    bool event(QEvent* event) override;

private:
    std::function<void()> m_action;
    bool m_eager = false;
};

/// One line of plain text that gives way when there is no room.
class ElidedLabel : public QLabel {
public:
    explicit ElidedLabel(theme::TextStyle style = theme::TextStyle::Small, Qt::Alignment alignment = Qt::AlignRight);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    theme::TextStyle m_style;
};

/// Lets a path in the text break across lines.
inline QString breakable(std::string_view text)
{
    return qs(text).replace('/', "/\u200B");
}

QLabel* pillLabel(const QString& text, Tone tone);
/// A finding's number in a dot.
QLabel* markerLabel(const QString& text, Tone tone);
QLabel* bannerLabel();
/// Adds a ⋯ to the row, and returns its menu.
QMenu* addMenuButton(QBoxLayout* row, const QString& name);

/// A scrolling column of cards that is built anew for each report.
class CardList : public QScrollArea {
    Q_OBJECT

public:
    explicit CardList(QWidget* parent = nullptr);

    /// All of its text, one label or button to a line.
    QString words() const;
    void setOffersFixes(bool offers);

signals:
    void highlightRequested(joinlens::SourceRange range);
    void fixRequested(const joinlens::Fix& fix);

protected:
    /// `build` adds the cards. The scroll position stays.
    void rebuild(const std::function<void()>& build);
    QBoxLayout* addCard(Tone frame = Tone::Neutral, bool framed = false);
    void addHint(const QString& text);
    /// Highlights its range in the editor when it is pointed at.
    TextLine* lineFor(const QString& text, SourceRange range, theme::TextStyle style = theme::TextStyle::Body,
                      QColor color = theme::ink);
    QBoxLayout* addHeading(QBoxLayout* card, QWidget* marker, const QString& text, SourceRange range);
    void addFixes(QBoxLayout* card, const std::vector<Fix>& fixes);
    QPushButton* addButton(QBoxLayout* card, const QString& text);

private:
    QBoxLayout* m_column = nullptr;
    bool m_offersFixes = true;
};

}  // namespace joinlens
