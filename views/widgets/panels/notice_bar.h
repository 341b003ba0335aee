#pragma once

#include <QFrame>

#include <functional>

class QBoxLayout;
class QLabel;
class QPushButton;

namespace joinlens {

/// A banner that asks for a decision without stopping the user. It is hidden until it has something to say.
class NoticeBar : public QFrame {
public:
    NoticeBar();

    QPushButton* addChoice(const QString& text, const std::function<void()>& action);
    void say(const QString& text);

private:
    QBoxLayout* m_row;
    QLabel* m_text;
};

}  // namespace joinlens
