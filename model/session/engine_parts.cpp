#include "model/session/engine_parts.h"

namespace joinlens {

const ksqldb::QueryPart* replayedPart(const QueryReport& query)
{
    const ksqldb::QueryPart* part = ksqldbPart(query);
    return part && part->replay ? part : nullptr;
}

const ksqldb::ScriptPart* ksqldbPart(const Report& report)
{
    return report.engineParts.find<ksqldb::ScriptPart>();
}

const kylin::ScriptPart& kylinPart(const Report& report)
{
    static const kylin::ScriptPart none;
    const auto* part = report.engineParts.find<kylin::ScriptPart>();
    return part ? *part : none;
}

std::optional<kylin::Workload> workloadOf(const Report& report)
{
    if (report.queries.size() < 2 || kylinPart(report).models().empty())
        return std::nullopt;
    kylin::Workload workload{report.script, kylinPart(report)};
    for (const QueryReport& query : report.queries)
        workload.queries.push_back({query.statement, query.engineParts.share<kylin::QueryPart>()});
    return workload;
}

bool isKsqldbRejection(const QueryReport& query, const Diagnostic& error)
{
    const bool ofRunning = query.summary && query.summary->error && query.summary->error->code == error.code;
    return ksqldbPart(query) && !query.statement->broken && !ofRunning;
}

}  // namespace joinlens
