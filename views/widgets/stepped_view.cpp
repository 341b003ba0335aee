#include "views/widgets/stepped_view.h"

#include "views/widgets/panels/cards.h"

#include <QBoxLayout>
#include <QSlider>
#include <QToolButton>

namespace joinlens {

SteppedView::SteppedView()
    : m_view(new PictureView), m_bar(new QWidget), m_slider(new QSlider(Qt::Horizontal)), m_caption(new ElidedLabel)
{
    m_bar->setObjectName("stepBar");
    auto* row = new QHBoxLayout(m_bar);
    row->setContentsMargins(6, 2, 4, 2);
    row->setSpacing(2);
    const auto addAction = [this](const QString& name, const QKeySequence& keys, const std::function<void()>& act) {
        QAction* action = QWidget::addAction(name, keys, this, act);
        action->setShortcutContext(Qt::WidgetWithChildrenShortcut);
        return action;
    };
    const auto addButton = [&](const QString& text, QAction* action) {
        auto* button = new QToolButton;
        button->setText(text);
        button->setAccessibleName(action->text());
        button->setToolTip(action->text() + " (" + action->shortcut().toString() + ")");
        connect(button, &QToolButton::clicked, action, &QAction::trigger);
        row->addWidget(button);
        return button;
    };
    addAction("First step", Qt::Key_Home, [this] { setPosition(0); });
    addAction("Last step", Qt::Key_End, [this] { setPosition(m_slider->maximum()); });
    addButton("‹", addAction("Step back", Qt::Key_Left, [this] { setPosition(position() - 1); }));
    m_playButton = addButton("Play", addAction("Play or pause", Qt::Key_Space, [this] { play(!isPlaying()); }));
    addButton("›", addAction("Step forward", Qt::Key_Right, [this] { setPosition(position() + 1); }));
    m_slider->setAccessibleName("Step");
    m_slider->setRange(0, 0);
    m_slider->setPageStep(1);
    row->addWidget(m_slider, 2);
    row->addWidget(m_caption, 3);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addWidget(m_view, 1);
    column->addWidget(m_bar);
    setFocusProxy(m_view);

    m_playing.setInterval(1100);
    connect(&m_playing, &QTimer::timeout, this, [this] {
        setPosition(position() + 1);
        play(position() < m_slider->maximum());
    });
    connect(m_slider, &QSlider::valueChanged, this, &SteppedView::moved);
}

void SteppedView::setCount(int steps)
{
    const QSignalBlocker quiet(m_slider);
    const bool atEnd = position() == m_slider->maximum();
    m_slider->setMaximum(std::max(steps - 1, 0));
    if (atEnd)
        m_slider->setValue(m_slider->maximum());
    m_bar->setVisible(steps > 1);
}

int SteppedView::position() const
{
    return m_slider->value();
}

void SteppedView::setPosition(int step)
{
    m_slider->setValue(step);
}

void SteppedView::setCaption(const QString& text)
{
    m_caption->setText(text);
}

QString SteppedView::caption() const
{
    return m_caption->text();
}

void SteppedView::play(bool on)
{
    if (on && position() == m_slider->maximum())
        setPosition(0);
    if (on)
        m_playing.start();
    else
        m_playing.stop();
    m_playButton->setText(on ? "Pause" : "Play");
}

void SteppedView::hideEvent(QHideEvent* /*event*/)
{
    play(false);
}

}  // namespace joinlens
