#include "model/session/ksqldb_stages.h"

#include "model/ksqldb/record_codec.h"
#include "model/ksqldb/script_events.h"
#include "model/sql/lexer.h"

#include <fmt/core.h>

namespace joinlens {

namespace {

using ksqldb::EventOrigin;

void addDiagnostic(Report& report, const Diagnostic& diagnostic)
{
    const auto owner = std::ranges::find_if(report.queries, [&diagnostic](const QueryReport& query) {
        return query.statement->range.encloses(diagnostic.range);
    });
    (owner == report.queries.end() ? report.general : owner->diagnostics).push_back(diagnostic);
}

void reportRefused(Report& report, std::size_t firstOfFile)
{
    constexpr std::size_t mostReported = 10;
    const ksqldb::Replay& replay = *report.replay;
    for (std::size_t i = 0; i < std::min(replay.refused.size(), mostReported); ++i) {
        const auto& [index, cause] = replay.refused[i];
        if (replay.events[index].origin == EventOrigin::File)
            report.fileProblems.push_back(
                {report.eventFile->path,
                 fmt::format("{}: record {}: {}", report.eventFile->path, index - firstOfFile + 1, cause)});
        else
            report.general.push_back({"bad-record", Severity::Error, fmt::format("This record is left out: {}.", cause),
                                      replay.events[index].range});
    }
}

std::map<TableId, SourceOrigin> fillSources(const Report& report, ScriptTables& tables)
{
    std::map<TableId, SourceOrigin> origins;
    for (const auto& [id, log] : report.replay->logs) {
        const Table& source = report.script->catalog[id];
        std::vector<Column> columns(source.columns.size());
        std::vector<const InsertedRow*> inserted;
        for (const std::size_t index : ksqldb::finalContents(source, log)) {
            for (std::size_t i = 0; i < columns.size(); ++i)
                columns[i].append(log[index].row[i].view());
            inserted.push_back(log[index].direct ? report.replay->events[log[index].event].inserted : nullptr);
        }
        if (!log.empty() && !tables.generated())
            origins[id] = contains(inserted, nullptr) ? SourceOrigin::Records : SourceOrigin::Typed;
        const std::size_t size = inserted.size();
        tables.setRows(id, tableOf(viewsOf(std::move(columns)), size), std::move(inserted));
    }
    for (const QueryReport& query : report.queries) {
        if (query.statement->load)
            origins[query.statement->load->table] = SourceOrigin::Query;
    }
    return origins;
}

}  // namespace

bool hasRecords(const Report& report)
{
    const BoundScript& script = *report.script;
    return script.dialect == ksqldbDialect()
           && (report.eventFile || !commentsStarting(*script.text, script.dialect, ksqldb::recordComment).empty());
}

std::map<TableId, SourceOrigin> replayRecords(Report& report, ScriptTables& tables, SqliteHost& engine,
                                              std::size_t maxRows)
{
    engine.progress().report("Replaying the records");
    Diagnostics problems;
    std::vector<ksqldb::Event> events;
    try {
        events = ksqldb::rowEvents(*report.script, tables);
    } catch (const SqlError& error) {
        problems.push_back(error.diagnostic());
    }
    append(events, ksqldb::scriptEvents(engine, *report.script, problems));
    const std::size_t firstOfFile = events.size();
    if (report.eventFile)
        append(events, report.eventFile->events);

    std::vector<ksqldb::PlannedQuery> accepted;
    for (const QueryReport& query : report.queries) {
        // A column that could be any inferred source's leaves its join without a key, and is no error until it is run.
        if (query.ksqldb && !query.statement->hasErrors && !hasSeverity(query.diagnostics, Severity::Error)
            && std::ranges::all_of(query.ksqldb->steps,
                                   [](const ksqldb::JoinStep& step) { return step.key.has_value(); }))
            accepted.push_back({query.statement, &*query.ksqldb});
    }
    report.replay = ksqldb::replay(engine, report.script->catalog, accepted, std::move(events), maxRows, problems);
    for (QueryReport& query : report.queries) {
        if (const auto found = report.replay->queries.find(query.statement); found != report.replay->queries.end())
            query.replay = {report.replay, &found->second};
    }
    for (const Diagnostic& problem : problems)
        addDiagnostic(report, problem);
    reportRefused(report, firstOfFile);
    return fillSources(report, tables);
}

void compareReplay(const Report& report, QueryReport& query)
{
    if (!query.replay || !query.evidence || !query.ksqldb)
        return;
    if (auto rows = ksqldb::compareWithSql(query.query(), report.script->catalog, *query.ksqldb, *report.replay,
                                           *query.replay, query.evidence->run))
        query.beside = std::make_shared<const std::vector<ksqldb::ComparedRow>>(std::move(*rows));
}

void forEachOutput(const Report& report, bool inFormat, const std::function<void(const ksqldb::Event&)>& visit)
{
    if (!report.replay)
        return;
    std::map<const ksqldb::QueryReplay*, ksqldb::RecordCodec> codecs;
    for (const auto& [query, index] : report.replay->outputs) {
        const ksqldb::RecordCodec& codec = codecs.try_emplace(query, query->result).first->second;
        const ksqldb::Output& output = query->outputs[index];
        ksqldb::Event event{ksqldb::topicOf(query->result),
                            inFormat ? codec.keyInFormat(output.row) : codec.key(output.row),
                            {},
                            output.timestamp,
                            output.window};
        if (!output.tombstone)
            event.value = inFormat ? codec.valueInFormat(output.row) : codec.value(output.row);
        if (!inFormat || !event.topic.empty())
            visit(event);
    }
}

}  // namespace joinlens
