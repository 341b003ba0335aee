#include "model/present/engine_output.h"

#include "model/ksqldb/output.h"
#include "model/ksqldb/plan_words.h"
#include "model/ksqldb/replay_grids.h"
#include "model/kylin/output.h"
#include "model/session/engine_parts.h"

#include <span>

namespace joinlens {

namespace {

const ksqldb::Replay* replayOf(const Report& report)
{
    const ksqldb::ScriptPart* part = ksqldbPart(report);
    return part ? part->replay.get() : nullptr;
}

}  // namespace

Remarks engineRemarksOn(const QueryReport& query, Step step)
{
    const BoundQuery& bound = query.query();
    if (const auto* relation = std::get_if<RelationId>(&step)) {
        if (bound[*relation].isTable() && bound.dialect->semantics.keyedRecords)
            return ksqldb::remarksOnSource(query.script->catalog[bound[*relation].table]);
    } else if (const ksqldb::QueryPart* part = ksqldbPart(query)) {
        if (const auto* join = std::get_if<JoinId>(&step))
            return ksqldb::remarksOnJoin(*part, *join);
        if (step == Step(bound.root))
            return ksqldb::remarksOnResult(*part);
    }
    return {};
}

std::vector<std::pair<JoinId, Badge>> joinsInModel(const QueryReport& query, std::optional<std::size_t> model)
{
    if (const kylin::QueryPart* part = kylinPart(query))
        return kylin::joinsInModel(*part, model);
    return {};
}

bool hasEngineAnswer(const QueryReport& query)
{
    return ksqldbPart(query) != nullptr;
}

SharedGrid engineOutput(const QueryReport& query)
{
    const ksqldb::QueryPart* part = ksqldbPart(query);
    return part ? ksqldb::outputGrid(*part) : nullptr;
}

std::vector<std::string> enginePhrases(const QueryReport& query)
{
    if (const ksqldb::QueryPart* part = ksqldbPart(query); part && part->plan.syntheticKey)
        return {"synthetic key " + part->plan.syntheticName};
    if (const kylin::QueryPart* part = kylinPart(query))
        return {kylin::matchSummary(*part)};
    return {};
}

std::string replayText(const QueryReport& query, Count limit)
{
    return ksqldb::replayText(ksqldbPart(query), limit);
}

std::string engineText(const Report& report, const QueryReport& query)
{
    const std::size_t mostModels = report.queries.size() > 50 ? 1 : 8;
    const kylin::QueryPart* part = kylinPart(query);
    return part ? kylin::modelsText(*part, mostModels) : std::string();
}

std::string engineText(const Report& report)
{
    const std::optional<kylin::Workload> workload = workloadOf(report);
    return workload ? kylin::workloadText(*workload) : std::string();
}

std::string engineOutputFile(const Report& report)
{
    return ksqldb::testRunnerOutputs(replayOf(report));
}

void writeModels(JsonWriter& json, const Report& report)
{
    json.objects("models", kylinPart(report).models(),
                 [&json](const kylin::Model& model) { kylin::writeModel(json, model); });
}

void writeEngineAnswers(JsonWriter& json, const QueryReport& query, Count limit,
                        const std::function<void(SourceRange)>& writePlace)
{
    if (const ksqldb::QueryPart* part = ksqldbPart(query)) {
        const auto object = json.key("ksqldb").object();
        ksqldb::writePlan(json, *part, limit, writePlace);
    }
    const kylin::QueryPart* part = kylinPart(query);
    const std::span<const kylin::Match> matches = part ? part->matches : std::span<const kylin::Match>();
    json.objects("models", matches,
                 [&](const kylin::Match& match) { kylin::writeMatch(json, *part, match, *query.script->text); });
}

void writeEngineOutputs(JsonWriter& json, const Report& report)
{
    const auto outputs = json.key("outputs").array();
    if (const ksqldb::Replay* replay = replayOf(report))
        ksqldb::writeOutputs(json, *replay);
}

}  // namespace joinlens
