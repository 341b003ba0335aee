#include "model/check/check.h"

#include "model/base/parallel.h"
#include "model/check/checked_file.h"
#include "model/check/targets.h"
#include "model/project/dbt_document.h"
#include "model/session/session.h"

#include <algorithm>
#include <mutex>

namespace joinlens {

namespace {

class Checker {
public:
    Checker(const CheckRequest& request, const Progress& progress)
        : m_request(request), m_project(request.project.get()), m_progress(progress)
    {
    }

    CheckResult run() &&
    {
        m_result.files = targetsOf(m_request);
        m_inputs = Session().inputs(requestFor(""), m_progress);
        for (const FileProblem& problem : m_inputs.problems)
            m_result.problems.push_back(problem.message);
        if (!m_result.problems.empty())
            return {.files = {}, .notices = {}, .unlistedFiles = {}, .problems = m_result.problems};
        if (m_project)
            openProject();

        // A model is bound on what was learned of its parents, so those go first.
        std::vector<CheckedFile*> order;
        for (CheckedFile& file : m_result.files)
            order.push_back(&file);
        std::ranges::stable_sort(order, {}, [this](const CheckedFile* file) {
            return file->node ? m_project->manifest()[*file->node].depth : INT_MAX;
        });
        forEachPart(order.size(), m_progress, [&](std::size_t i) { checkOrExplain(*order[i]); });
        m_progress.check();
        finish();
        return std::move(m_result);
    }

private:
    void openProject()
    {
        const dbt::Manifest& manifest = m_project->manifest();
        m_upstream.emplace(m_request.project, m_request.options.dialect.value_or(manifest.dialect),
                           dbt::Tables{m_inputs.tables, m_inputs.data}, m_request.options.maxRows);
        if (!m_request.options.dialect && !manifest.dialectDoubt.empty())
            m_notices.insert(manifest.dialectDoubt);
        if (m_request.paths.empty())
            m_result.unlistedFiles = m_project->unlistedFiles();
    }

    void finish()
    {
        if (m_upstream) {
            for (const dbt::SeedNotice& notice : m_upstream->seedNotices(m_uses))
                m_notices.insert(notice.message);
        }
        m_result.notices.assign(m_notices.begin(), m_notices.end());
        std::ranges::sort(m_result.problems);
    }

    void checkOrExplain(CheckedFile& file)
    {
        const auto fail = [&file](const char* code, const std::string& message) {
            file.coverage = Coverage::Incomplete;
            file.diagnostics.push_back({{code, Severity::Error, message, {}}, {}});
        };
        try {
            if (file.node)
                checkModel(file);
            else
                checkScript(file);
        } catch (const FileError& error) {
            fail("unreadable-file", error.what());
        } catch (const std::bad_alloc&) {
            fail("out-of-memory", "There is not enough memory to check this.");
        } catch (const std::exception& error) {
            fail(internalErrorCode, std::string("JoinLens could not work this out: ") + error.what());
        }
    }

    void checkModel(CheckedFile& file)
    {
        const dbt::NodeId id = file.node.value();
        const dbt::Node& model = m_project->manifest()[id];
        for (const Diagnostic& notice : m_project->noticesOn(id))
            file.diagnostics.push_back({notice, {}});
        if (model.code == dbt::Code::None)
            return;
        const dbt::Scope scope = scopeOf(dbt::usesOfModel(m_project->manifest(), id, m_upstream->dialect()), id);
        Request request = requestFor(model.sql);
        const std::string whyNoRows = m_inputs.server ? "" : scope.whyNoRows;
        request.depth = whyNoRows.empty() ? Depth::Rows : Depth::Analysis;
        const SharedReport report = reportWith(request, m_inputs.within(scope));
        m_upstream->learn(id, scope, *report->script);
        file.whyNotRun = whyNoRows;
        takeReport(file, *report, placesInSource(*m_project, id));
        if (model.code == dbt::Code::Raw && !dbt::isPlainTemplate(model.sql))
            excuseErrors(file);
    }

    // The macros that were not expanded may be all that is wrong.
    static void excuseErrors(CheckedFile& file)
    {
        for (PlacedDiagnostic& placed : file.diagnostics) {
            if (placed.diagnostic.severity == Severity::Error)
                placed.diagnostic.severity = Severity::Info;
        }
    }

    void checkScript(CheckedFile& file)
    {
        if (isWorkspacePath(file.path))
            throw FileError(file.path, "check takes scripts; a workspace is for analyze or run");
        const DocumentFile document = openDocument(file.path, m_request.scriptEncoding);
        Request request = requestFor(document.content.script);
        if (!document.encoding.isUnicode())
            request.notices.push_back({"script-encoding", Severity::Info, encodingNotice(document), {}});
        std::optional<Inputs> ofProject;
        if (m_upstream) {
            const std::vector<dbt::Use> uses =
                dbt::usesOfScript(m_project->manifest(), request.content.script, {}, m_upstream->dialect());
            ofProject = m_inputs.within(scopeOf(uses, {}));
            file.whyNotRun = m_inputs.server ? "" : ofProject->whyNoRows;
        }
        const Inputs& inputs = ofProject ? *ofProject : m_inputs;
        request.depth = Depth::Analysis;
        SharedReport report = reportWith(request, inputs);
        const auto canRun = [](const QueryReport& query) { return !tableWithoutRows(query); };
        if (file.whyNotRun.empty() && std::ranges::any_of(report->queries, canRun)) {
            request.depth = Depth::Rows;
            report = reportWith(request, inputs);
        }
        takeReport(file, *report, OutputOptions().placesIn(*report->script->text));
    }

    dbt::Scope scopeOf(const std::vector<dbt::Use>& uses, std::optional<dbt::NodeId> model)
    {
        dbt::Scope scope = m_upstream->scopeOf(uses, model, m_progress);
        const std::scoped_lock lock(m_resultMutex);
        append(m_uses, uses);
        return scope;
    }

    Request requestFor(const std::string& script) const
    {
        Request request{.content = m_request.options,
                        .mainAnswer = MainAnswer::Engine,
                        .server = {.password = m_request.password},
                        .offersFixes = false,
                        .stopsAtBadFile = true,
                        .maxMemory = m_request.maxMemory,
                        .timeLimit = m_request.timeLimit};
        request.content.script = script;
        request.content.generatedRows = false;
        if (m_upstream)
            request.content.dialect = m_upstream->dialect();
        return request;
    }

    SharedReport reportWith(const Request& request, const Inputs& inputs)
    {
        // A table's data is for one thread at a time, and a run may take all the memory that is allowed.
        std::unique_lock dataLock(m_dataMutex, std::defer_lock);
        if (!inputs.data.empty() || inputs.server || request.depth != Depth::Analysis)
            dataLock.lock();
        SharedReport report = reportOn(request, inputs, m_progress);
        const std::scoped_lock lock(m_resultMutex);
        for (const FileNotice& notice : report->fileNotices)
            m_notices.insert(notice.message);
        for (const FileProblem& problem : report->fileProblems)
            appendOnce(m_result.problems, problem.message);
        if (report->server && !report->server->failure.empty())
            appendOnce(m_result.problems, report->server->failure);
        return report;
    }

    const CheckRequest& m_request;
    const dbt::Project* m_project;
    const Progress& m_progress;
    Inputs m_inputs;
    std::optional<dbt::Upstream> m_upstream;
    std::mutex m_dataMutex;

    std::mutex m_resultMutex;  // Guards the rest, apart from the files, each of which one thread has to itself.
    CheckResult m_result;
    std::set<std::string> m_notices;
    std::vector<dbt::Use> m_uses;
};

}  // namespace

CheckResult checkAll(const CheckRequest& request, const Progress& progress)
{
    return Checker(request, progress).run();
}

}  // namespace joinlens
