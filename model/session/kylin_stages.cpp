#include "model/kylin/query_audit.h"
#include "model/session/engine_parts.h"
#include "model/session/query_batches.h"
#include "model/session/stages.h"

namespace joinlens {

namespace {

kylin::OwnData ownData(const Report& report, Backend* backend)
{
    kylin::OwnData data{backend};
    if (!backend)
        return data;
    for (const SourceReport& source : report.sources) {
        const Table& table = report.script->catalog[source.table];
        const bool isAsInFile = table.dataSource && !table.changedAt;
        if (source.origin != SourceOrigin::Generated && (source.rows || isAsInFile))
            data.tables.insert(source.table);
    }
    return data;
}

}  // namespace

void checkModelsAndSettings(Report& report)
{
    for (const std::string& why : kylinPart(report).files->leftOut)
        report.general.push_back({"model-left-out", Severity::Info, why, {}});
    append(report.general, kylin::checkSettings(*report.script));
}

bool auditModels(Report& report, const Job& job, Backend* backend, Reach reach)
{
    // Misses cost as much as matches and matter less, so only the nearest are audited, and not in a large workload.
    constexpr std::size_t nearestMisses = 8;
    constexpr std::size_t mostQueriesExplained = 50;
    std::vector<std::size_t> due;
    for (std::size_t i = 0; i < report.queries.size(); ++i) {
        const kylin::QueryPart* part = kylinPart(report.queries[i]);
        if (part && !part->audited && (reach == Reach::AllQueries || report.focus.value_or(i) == i))
            due.push_back(i);
    }
    const kylin::OwnData data = ownData(report, backend);
    const auto audit = [&](const QueryBatch& batch) {
        kylin::Auditor auditor(batch.interpreter, *report.script, kylinPart(report).models(), data);
        for (std::size_t i = batch.begin; i < batch.end; ++i) {
            job.progress.check();
            QueryReport& query = report.queries[due[i]];
            const bool explained =
                report.focus ? report.focus == due[i] : report.queries.size() <= mostQueriesExplained;
            kylin::QueryPart part = *kylinPart(query);
            append(query.diagnostics,
                   kylin::auditQuery(part, *report.script, *query.statement, auditor, explained ? nearestMisses : 0));
            sortByPlace(query.diagnostics);
            query.engineParts.set(std::move(part));
        }
    };
    // The backend, which has the user's own rows, serves only this thread.
    if (data.tables.empty())
        forEachBatch(due.size(), job, audit);
    else
        audit({.begin = 0, .end = due.size(), .interpreter = job.interpreter});
    return !due.empty();
}

}  // namespace joinlens
