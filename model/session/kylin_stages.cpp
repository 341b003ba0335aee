#include "model/kylin/query_audit.h"
#include "model/session/engine_parts.h"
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
    kylin::Auditor auditor(job.interpreter, *report.script, kylinPart(report).models(), ownData(report, backend));
    bool any = false;
    for (std::size_t i = 0; i < report.queries.size(); ++i) {
        QueryReport& query = report.queries[i];
        const bool inFocus = report.focus.value_or(i) == i;
        if (!kylinPart(query) || kylinPart(query)->audited || (reach == Reach::Focus && !inFocus))
            continue;
        job.progress.check();
        const bool explained = report.focus ? inFocus : report.queries.size() <= mostQueriesExplained;
        kylin::QueryPart part = *kylinPart(query);
        append(query.diagnostics,
               kylin::auditQuery(part, *report.script, *query.statement, auditor, explained ? nearestMisses : 0));
        sortByPlace(query.diagnostics);
        query.engineParts.set(std::move(part));
        any = true;
    }
    return any;
}

}  // namespace joinlens
