#include "model/kylin/audit.h"
#include "model/kylin/remedies.h"
#include "model/session/session.h"

#include <fmt/core.h>

namespace joinlens {

namespace {

using kylin::Match;

SharedTable ownRows(const Report& report, const Inputs& inputs, const Progress& progress, TableId id)
{
    const auto source = std::ranges::find(report.sources, id, &SourceReport::table);
    if (source == report.sources.end() || source->origin == SourceOrigin::Generated)
        return nullptr;
    const Table& table = report.script->catalog[id];
    try {
        if (source->rows || !table.dataSource || table.changedAt >= 0)
            return source->rows;
        return rowsAsDeclared(*inputs.data[*table.dataSource], table, std::nullopt, progress);
    } catch (const SqlError&) {
        return nullptr;
    } catch (const FileError&) {
        return nullptr;
    }
}

Diagnostic unsoundMatchWarning(const QueryReport& query, const kylin::Model& model, const Match& match)
{
    const auto rewritten =
        std::ranges::find(match.joins, kylin::JoinStatus::MatchedAfterRewrite, &kylin::JoinOutcome::status);
    const RelationId first = query.contexts->contexts[match.context].graph.tables[0].relation;
    const std::optional<JoinId> join = rewritten == match.joins.end() ? std::nullopt : rewritten->queryJoin;
    return {"unsound-model-match", Severity::Warning,
            fmt::format("Kylin would answer this from the model {}, which gives other results. {}", model.name,
                        joined(match.audit->comparison.reasons, " ")),
            join ? query.query()[*join].keywords : query.query()[first].range};
}

// Every match is audited. Misses cost as much and matter less, so only the nearest are, and not in a large workload.
void auditQuery(const Report& report, QueryReport& query, kylin::Auditor& auditor, SqliteHost& engine,
                std::size_t mostMisses)
{
    constexpr std::size_t mostWarnings = 3;
    std::size_t misses = 0;
    std::size_t warnings = 0;
    for (const Match* ranked : kylin::nearestFirst(query.matches)) {
        Match& match = query.matches[ranked - query.matches.data()];
        const kylin::Context& context = query.contexts->contexts[match.context];
        const kylin::Model& model = (*report.models)[match.model];
        const bool explained = !match.matches && match.usesFactTable() && ++misses <= mostMisses;
        if (match.optimized || (explained && match.mapsEveryTable()))
            match.audit =
                auditor.audit(query.query(), context, match, mostMisses > 0 ? Effort::Thorough : Effort::Quick);
        if (match.matches && match.givesOtherResults() && ++warnings <= mostWarnings)
            query.diagnostics.push_back(unsoundMatchWarning(query, model, match));
        if (!explained)
            continue;
        const kylin::Miss miss{*report.script, *query.statement, context, model, match, report.settings};
        if (match.audit && match.audit->comparison.verdict == Verdict::Equivalent)
            match.rewrite = kylin::matchingRewrite(engine, miss);
        match.advice = kylin::adviceFor(miss);
    }
    std::ranges::stable_sort(query.diagnostics, {},
                             [](const Diagnostic& diagnostic) { return diagnostic.range.begin; });
}

}  // namespace

bool auditModels(Report& report, const Inputs& inputs, SqliteHost& engine, bool focusOnly)
{
    constexpr std::size_t nearestMisses = 8;
    constexpr std::size_t mostQueriesExplained = 50;
    kylin::Auditor auditor(engine, *report.script, *report.models,
                           [&](TableId id) { return ownRows(report, inputs, engine.progress(), id); });
    bool any = false;
    for (std::size_t i = 0; i < report.queries.size(); ++i) {
        QueryReport& query = report.queries[i];
        if (query.audited || query.matches.empty() || (focusOnly && report.focus != i))
            continue;
        engine.progress().check();
        const bool explained = report.focus ? report.focus == i : report.queries.size() <= mostQueriesExplained;
        auditQuery(report, query, auditor, engine, explained ? nearestMisses : 0);
        any = query.audited = true;
    }
    return any;
}

}  // namespace joinlens
