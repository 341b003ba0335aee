#pragma once

#include <QTimer>

namespace joinlens {

class NoticeBar;
class TabbedPanel;
class Worker;

/// Decides when the document is to be worked out again.
class Scheduler : public QObject {
    Q_OBJECT

public:
    /// Its banner goes into the panel.
    Scheduler(const Worker& worker, TabbedPanel& panel);

    /// For an edit. Several in one turn of the event loop make one run.
    void request();
    /// For a change to a data file. It lets a run finish, so that a file that is written all the time still shows.
    void refreshData();
    /// Nothing runs until `release`, since recovered work may be what ended the program.
    void holdRecoveredWork();
    void release();

    bool isAboutToRun() const { return m_soon.isActive(); }

signals:
    void due();
    void message(const QString& text);

private:
    void refreshIfFree();

    const Worker& m_worker;
    NoticeBar* m_heldBar;
    QTimer m_soon;
    QTimer m_restAfterRefresh;
    bool m_held = false;
    bool m_cancelled = false;
    bool m_dataIsNewer = false;
};

}  // namespace joinlens
