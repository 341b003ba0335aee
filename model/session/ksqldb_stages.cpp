
#include "model/ksqldb/declarations.h"
#include "model/ksqldb/rejections.h"
#include "model/ksqldb/replay_warnings.h"
#include "model/ksqldb/row_events.h"
#include "model/ksqldb/script_events.h"
#include "model/session/engine_parts.h"
#include "model/session/stages.h"

#include <fmt/core.h>

#include <algorithm>

namespace joinlens {

namespace {

Diagnostics& diagnosticsAt(Report& report, SourceRange range)
{
    const auto owner = std::ranges::find_if(
        report.queries, [range](const QueryReport& query) { return query.statement->range.encloses(range); });
    return owner == report.queries.end() ? report.general : owner->diagnostics;
}

void reportRefused(Report& report, const ksqldb::ScriptPart& part, std::size_t firstOfFile)
{
    constexpr std::size_t mostReported = 10;
    const ksqldb::Replay& replay = *part.replay;
    for (std::size_t i = 0; i < std::min(replay.refused.size(), mostReported); ++i) {
        const auto& [index, cause] = replay.refused[i];
        if (replay.events[index].origin == ksqldb::EventOrigin::File)
            report.fileProblems.push_back({part.eventFile->path, fmt::format("{}: record {}: {}", part.eventFile->path,
                                                                             index - firstOfFile + 1, cause)});
        else
            report.general.push_back({"bad-record", Severity::Error, fmt::format("This record is left out: {}.", cause),
                                      replay.events[index].range});
    }
}

SourceOrigins fillSources(const Report& report, const ksqldb::Replay& replay, MemoryBackend& backend)
{
    SourceOrigins origins;
    for (const auto& [id, log] : replay.logs) {
        std::vector<const Row*> rows;
        std::vector<const InsertedRow*> inserted;
        for (const std::size_t index : ksqldb::finalContents(report.script->catalog[id], log)) {
            rows.push_back(&log[index].row);
            inserted.push_back(log[index].direct ? replay.events[log[index].event].inserted : nullptr);
        }
        if (!log.empty() && !backend.generatesRows())
            origins[id] = contains(inserted, nullptr) ? SourceOrigin::Records : SourceOrigin::Typed;
        backend.setRows(id, rows, std::move(inserted));
    }
    for (const QueryReport& query : report.queries) {
        if (query.statement->load)
            origins[query.statement->load->table] = SourceOrigin::Query;
    }
    return origins;
}

std::vector<ksqldb::PlannedQuery> acceptedQueries(const Report& report, const ksqldb::Lifecycle& lifecycle)
{
    // A column that could be any inferred source's leaves its join without a key, and is no error until it is run.
    const auto hasKey = [](const ksqldb::JoinStep& step) { return step.key.has_value(); };
    std::vector<ksqldb::PlannedQuery> accepted;
    for (const QueryReport& query : report.queries) {
        const ksqldb::QueryPart* part = ksqldbPart(query);
        if (part && lifecycle.queries.contains(query.statement) && !query.statement->hasErrors
            && !firstError(query.diagnostics) && std::ranges::all_of(part->plan.steps, hasKey))
            accepted.push_back({query.statement, &part->plan});
    }
    return accepted;
}

void attachReplays(Report& report, const std::shared_ptr<const ksqldb::Replay>& replay, bool generated)
{
    for (QueryReport& query : report.queries) {
        const auto found = replay->queries.find(query.statement);
        if (found == replay->queries.end())
            continue;
        ksqldb::QueryPart part = *ksqldbPart(query);
        part.replay = {replay, &found->second};
        if (!generated && !replay->error)
            append(query.diagnostics, ksqldb::replayWarnings(part, *replay));
        sortByPlace(query.diagnostics);
        query.engineParts.set(std::move(part));
    }
}

}  // namespace

void planStatement(QueryReport& query)
{
    std::optional<ksqldb::Plan> plan = ksqldb::planQuery(*query.statement, query.script->catalog);
    if (!plan)
        return;
    append(query.diagnostics, ksqldb::checkStatement(*query.statement, query.script->catalog, *plan));
    query.engineParts.set(ksqldb::QueryPart{query.script, query.statement, std::move(*plan)});
}

void checkStreamingScript(Report& report)
{
    append(report.general, ksqldb::checkDeclarations(*report.script));
    for (const Diagnostic& problem : ksqldb::lifecycleOf(*report.script).diagnostics) {
        Diagnostics& owner = diagnosticsAt(report, problem.range);
        // As in ksqlDB, a query is refused for its first reason only.
        if (&owner == &report.general || !firstError(owner))
            owner.push_back(problem);
    }
}

bool hasRecords(const Report& report)
{
    const ksqldb::ScriptPart* part = ksqldbPart(report);
    const BoundScript& script = *report.script;
    return part && (part->eventFile || !commentsStarting(*script.text, script.dialect, ksqldb::recordComment).empty());
}

SourceOrigins replayRecords(Report& report, const Job& job, MemoryBackend& backend)
{
    job.progress.report("Replaying the records");
    ksqldb::ScriptPart part = *ksqldbPart(report);
    Diagnostics problems;
    std::vector<ksqldb::Event> events;
    try {
        events = ksqldb::rowEvents(*report.script, backend);
    } catch (const SqlError& error) {
        problems.push_back(error.diagnostic());
    }
    append(events, ksqldb::scriptEvents(job.interpreter, *report.script, problems));
    const std::size_t firstOfFile = events.size();
    if (part.eventFile)
        append(events, part.eventFile->events);

    const ksqldb::Lifecycle lifecycle = ksqldb::lifecycleOf(*report.script);
    part.replay = ksqldb::replay(job.interpreter, report.script->catalog, lifecycle, acceptedQueries(report, lifecycle),
                                 std::move(events), job.request.content.maxRows, problems);
    report.engineParts.set(part);
    attachReplays(report, part.replay, backend.generatesRows());
    for (const Diagnostic& problem : problems)
        diagnosticsAt(report, problem.range).push_back(problem);
    reportRefused(report, part, firstOfFile);
    return fillSources(report, *part.replay, backend);
}

void compareReplay(const Report& report, QueryReport& query)
{
    if (!replayedPart(query))
        return;
    ksqldb::QueryPart part = *replayedPart(query);
    auto rows = ksqldb::compareWithSql(query.query(), report.script->catalog, part.plan, *ksqldbPart(report)->replay,
                                       *part.replay, *query.run);
    if (!rows)
        return;
    part.beside = std::make_shared<const std::vector<ksqldb::ComparedRow>>(std::move(*rows));
    query.engineParts.set(std::move(part));
}

}  // namespace joinlens
