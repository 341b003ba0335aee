#pragma once

#include "model/base/tone.h"

#include <QAbstractButton>

namespace joinlens {

/// One line in the list of models: a mark, the name, and a few words on its verdict. It is checked if it is chosen.
class ModelRow : public QAbstractButton {
    Q_OBJECT

public:
    ModelRow(QString name, QString verdict, Tone tone);

    QSize sizeHint() const override;

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QString m_name;
    QString m_verdict;
    Tone m_tone;
};

}  // namespace joinlens
