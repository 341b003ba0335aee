#include "app/window/worker.h"

#include "model/backends/memory/needed_columns.h"
#include "views/pictures/theme.h"
#include "views/widgets/latest_task.h"

namespace joinlens {

namespace {

// A database's tables are read when first used. Done here, that is not begun again at each keystroke.
void readTablesAhead(const Report& report, const Request& request, const Inputs& inputs, const Progress& loading)
{
    const std::optional<std::size_t> index = report.queryAt(request.focus.value_or(0));
    if (!index || report.queries[*index].statement->hasErrors)
        return;
    for (const Relation& relation : report.queries[*index].query().relations) {
        if (!relation.isTable())
            continue;
        const Table& table = report.script->catalog[relation.table];
        try {
            if (table.dataSource && inputs.data[*table.dataSource]->readsLazily())
                rowsAsDeclared(*inputs.data[*table.dataSource], table, neededColumns(*report.script, relation.table),
                               loading);
        } catch (const Interrupted&) {
            throw;
        } catch (const std::exception&) {
            return;  // The evaluation meets the same error, and reports it.
        }
    }
}

SharedReport withoutUnvettedFixes(Report report)
{
    for (QueryReport& query : report.queries) {
        for (Diagnostic& diagnostic : query.diagnostics) {
            if (diagnostic.severity != Severity::Error)
                diagnostic.fixes.clear();
        }
    }
    return std::make_shared<const Report>(std::move(report));
}

}  // namespace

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
        QMetaObject::invokeMethod(
            this, [this, activity] { emit activityChanged(qs(activity)); }, Qt::QueuedConnection);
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
    if (std::exchange(m_files, request.files) != request.files)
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
    QMetaObject::invokeMethod(
        this,
        [progress, action = std::move(action)] {
            if (!progress->cancelled())
                action();
        },
        Qt::QueuedConnection);
}

void Worker::work(const Request& request, const std::shared_ptr<Progress>& progress, const Progress& loading)
{
    const auto publish = [&](const SharedReport& report) {
        post(progress, [this, report] { emit reportReady(report); });
    };
    const Inputs inputs = m_inputs.load(request, loading);
    SqliteHost engine(*progress, request.maxMemory);
    Report report = analyze(request, inputs, engine);
    publish(withoutUnvettedFixes(report));
    readTablesAhead(report, request, inputs, loading);
    progress->report("Running the query");
    evaluate(report, request, inputs, engine);
    auditModels(report, inputs, engine, true);
    vetFixes(report, request, inputs, engine);
    publish(std::make_shared<const Report>(report));
    progress->report("Checking the models' results");
    if (auditModels(report, inputs, engine))
        publish(std::make_shared<const Report>(report));
    progress->report("Trying the fixes on your data");
    if (previewFixes(report, request, inputs, engine))
        publish(std::make_shared<const Report>(std::move(report)));
}

}  // namespace joinlens
