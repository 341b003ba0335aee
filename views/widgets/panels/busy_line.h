#pragma once

#include <QTimer>
#include <QWidget>

class QLabel;

namespace joinlens {

/// What is being done, a moving bar, and a button that cancels it. It is hidden unless the work takes a while.
class BusyLine : public QWidget {
    Q_OBJECT

public:
    explicit BusyLine(QWidget* parent = nullptr);

    void start();
    void setActivity(const QString& activity);
    void stop();

signals:
    void cancelRequested();

private:
    QLabel* m_activity;
    QTimer m_patience;
};

}  // namespace joinlens
