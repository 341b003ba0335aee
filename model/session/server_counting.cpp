#include "model/session/server_counting.h"

#include "model/backends/pushdown/pushdown_backend.h"
#include "model/session/ignored_findings.h"
#include "model/session/server_access.h"

#include <fmt/core.h>

#include <algorithm>

namespace joinlens {

namespace {

using State = ServerReport::State;

void addUnknownTables(QueryReport& query, const ServerReport& server, Diagnostics& general)
{
    std::vector<std::string> names;
    for (const ListedTable& table : *server.tables)
        names.push_back(table.isFoundUnqualified ? table.name : table.schema + "." + table.name);
    for (const Relation& relation : query.query().relations) {
        if (!relation.isTable() || query.script->catalog[relation.table].origin != TableOrigin::Inferred)
            continue;
        const auto isElsewhere = [&relation](const std::string& name) {
            return asciiLower(name).ends_with("." + asciiLower(relation.name));
        };
        const auto elsewhere = std::ranges::find_if(names, isElsewhere);
        const std::optional<std::string> nearest =
            elsewhere != names.end() ? *elsewhere : nearestName(relation.name, names);
        const std::string name = (relation.database.empty() ? "" : relation.database + ".") + relation.name;
        std::erase_if(query.diagnostics, [](const Diagnostic& notice) { return notice.code == "inferred-table"; });
        std::string message = fmt::format("There is no table {} in {}.{}", name, titleOf(server.address),
                                          nearest ? " Did you mean " + *nearest + "?" : "");
        const auto isItsCause = [&relation](const Diagnostic& notice) {
            return notice.code == "not-described" && relation.range.encloses(notice.range);
        };
        if (const auto cause = std::ranges::find_if(general, isItsCause); cause != general.end()) {
            message = cause->message;
            general.erase(cause);
        }
        query.diagnostics.push_back({"unknown-table", Severity::Error, message, relation.range});
    }
    sortByPlace(query.diagnostics);
}

// False if it has stopped short.
bool countWithin(const pushdown::Allowance& allowance, Report& report, const Job& job,
                 const std::function<void(const Report&)>& publish)
{
    const pushdown::Link::Snapshot snapshot(*job.inputs.server->link(), allowance);
    Report counted = report;
    counted.server->state = State::Counting;
    try {
        const auto soFar = [&] { publish(counted); };
        evaluate(counted, job, allowance.sends ? soFar : std::function<void()>());
        counted.server->state = State::Counted;
    } catch (const pushdown::NotAsked&) {
        return false;
    } catch (const pushdown::HugeStatement& huge) {
        counted.server->state = State::Huge;
        counted.server->hugeQuestion = huge.what();
    }
    report = std::move(counted);
    return report.server->state == State::Counted;
}

}  // namespace

void addServerState(Report& report, const Job& job)
{
    ServerReport& server = report.server.emplace(job.inputs.server->describe());
    server.access = job.inputs.server;
    if (server.state != State::Ready)
        return;
    for (QueryReport& query : report.queries)
        addUnknownTables(query, server, report.general);
}

void countOnServer(Report& report, const Job& job, const std::function<void(const Report&)>& publish)
{
    const Request& request = job.request;
    const std::shared_ptr<pushdown::Link> link = job.inputs.server->link();
    const bool isAsked = request.server.asking == Asking::Counts;
    if (!link || request.depth == Depth::Analysis || (isAsked && !job.inputs.server->isOpen())) {
        vetFixes(report, job);
        return;
    }
    pushdown::Allowance allowance{.sends = isAsked,
                                  .allowsHuge = request.server.allowsHuge,
                                  .statementSeconds = request.timeLimit.value_or(request.server.statementSeconds),
                                  .seconds = request.timeLimit};
    const pushdown::Link::Snapshot snapshot(*link);
    const bool isCounted = countWithin(allowance, report, job, publish);
    applyIgnores(report);
    vetFixes(report, job);
    {
        allowance.sends = true;
        const pushdown::Link::Snapshot opening(*link, allowance);
        pushdown::PushdownBackend backend(link, report.script, job.progress, {});
        listSources(report, job, backend, {});
    }
    if (const ServerReport now = job.inputs.server->describe(); now.state == State::Failed) {
        report.server->state = State::Failed;
        report.server->failure = now.failure;
        return;
    }
    if (!isCounted || request.depth != Depth::Everything)
        return;

    publish(report);
    allowance.sends = isAsked && request.server.previewsFixes;
    const pushdown::Link::Snapshot previewing(*link, allowance);
    try {
        Report previewed = report;
        tryFixes(previewed, job);
        report = std::move(previewed);
    } catch (const pushdown::NotAsked&) {
        job.progress.check();
    } catch (const pushdown::HugeStatement& huge) {
        report.server->state = State::Huge;
        report.server->hugeQuestion = huge.what();
    }
}

}  // namespace joinlens
