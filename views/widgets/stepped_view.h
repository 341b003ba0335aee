#pragma once

#include "views/widgets/picture_view.h"

#include <QTimer>

class QSlider;
class QToolButton;

namespace joinlens {

class ElidedLabel;

/// A picture that is gone through step by step: with the arrow keys, Home and End, the slider, or Space to play.
class SteppedView : public QWidget {
    Q_OBJECT

public:
    SteppedView();

    PictureView& view() const { return *m_view; }
    /// Stays at the last step if it was there. Does not emit `moved`.
    void setCount(int steps);
    int position() const;
    void setPosition(int step);
    void setCaption(const QString& text);
    QString caption() const;
    bool isPlaying() const { return m_playing.isActive(); }

signals:
    void moved();

protected:
    void hideEvent(QHideEvent* event) override;

private:
    void play(bool on);

    PictureView* m_view;
    QWidget* m_bar;
    QSlider* m_slider;
    QToolButton* m_playButton = nullptr;
    ElidedLabel* m_caption;
    QTimer m_playing;
};

}  // namespace joinlens
