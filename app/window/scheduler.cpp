#include "app/window/scheduler.h"

#include "app/window/worker.h"
#include "views/widgets/panels/notice_bar.h"
#include "views/widgets/panels/tabbed_panel.h"

namespace joinlens {

Scheduler::Scheduler(const Worker& worker, TabbedPanel& panel) : m_worker(worker), m_heldBar(new NoticeBar)
{
    m_heldBar->addChoice("Run", [this] { release(); });
    panel.addBanner(m_heldBar);
    m_soon.setSingleShot(true);
    m_restAfterRefresh.setSingleShot(true);
    m_restAfterRefresh.setInterval(2000);
    connect(&m_soon, &QTimer::timeout, this, [this] {
        m_cancelled = m_dataIsNewer = false;
        emit due();
    });
    connect(&m_restAfterRefresh, &QTimer::timeout, this, &Scheduler::refreshIfFree);
    connect(&worker, &Worker::cancelled, this, [this] { m_cancelled = true; });
    connect(&worker, &Worker::finished, this, [this] {
        if (m_dataIsNewer)
            m_restAfterRefresh.start();
    });
}

void Scheduler::request()
{
    if (!m_held)
        m_soon.start();
}

void Scheduler::refreshData()
{
    m_dataIsNewer = true;
    if (m_cancelled)
        emit message("The data has changed since these counts. F5 runs the query again.");
    else if (m_worker.isBusy())
        emit message("The data has changed again, and is read anew after this run.");
    refreshIfFree();
}

void Scheduler::refreshIfFree()
{
    if (!m_dataIsNewer || m_cancelled || m_worker.isBusy() || m_restAfterRefresh.isActive())
        return;
    m_restAfterRefresh.start();
    request();
}

void Scheduler::holdRecoveredWork()
{
    m_held = true;
    m_soon.stop();
    m_heldBar->say("This work was recovered, and is not run until you say so, in case it is what ended JoinLens.");
}

void Scheduler::release()
{
    m_held = false;
    m_heldBar->hide();
    request();
}

}  // namespace joinlens
