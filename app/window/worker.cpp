#include "app/window/worker.h"

#include "views/widgets/look.h"
#include "views/widgets/threads.h"

namespace joinlens {

Worker::Worker() : m_progress(newProgress()), m_loading(newProgress())
{
    configureForAnalysis(m_pool);
    m_pool.setMaxThreadCount(1);
}

Worker::~Worker()
{
    m_progress->cancel();
    m_loading->cancel();
    m_pool.waitForDone();
}

std::shared_ptr<Progress> Worker::newProgress()
{
    return std::make_shared<Progress>([this](const std::string& activity) {
        postTo(*this, [this, activity] { emit activityChanged(qs(activity)); });
    });
}

void Worker::cancel()
{
    m_progress->cancel();
    std::exchange(m_loading, newProgress())->cancel();
    m_busy = false;
    emit cancelled();
    emit finished();
}

void Worker::submit(Request request)
{
    std::exchange(m_progress, newProgress())->cancel();
    if (std::exchange(m_files, request.content.files) != request.content.files)
        std::exchange(m_loading, newProgress())->cancel();
    m_busy = true;
    m_pool.clear();
    startIn(m_pool, [this, request = std::move(request), progress = m_progress, loading = m_loading] {
        try {
            work(request, progress, *loading);
        } catch (const Interrupted&) {
            return;
        } catch (const std::bad_alloc&) {
            post(progress, [this] { emit failed("there is not enough memory"); });
        } catch (const std::exception& error) {
            post(progress, [this, message = QString(error.what())] { emit failed(message); });
        }
        post(progress, [this] {
            m_busy = false;
            emit finished();
        });
    });
}

void Worker::post(const std::shared_ptr<Progress>& progress, std::function<void()> action)
{
    postTo(*this, [progress, action = std::move(action)] {
        if (!progress->cancelled())
            action();
    });
}

void Worker::work(const Request& request, const std::shared_ptr<Progress>& progress, const Progress& loading)
{
    const auto publish = [&](const SharedReport& report) {
        post(progress, [this, report] { emit reportReady(report); });
    };
    m_session.report(request, *progress, {.publish = publish, .loading = &loading});
}

}  // namespace joinlens
