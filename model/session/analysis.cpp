
#include "model/findings/registry.h"
#include "model/ksqldb/binding.h"
#include "model/kylin/query_audit.h"
#include "model/session/engine_parts.h"
#include "model/session/file_notices.h"
#include "model/session/inference_notices.h"
#include "model/session/query_batches.h"
#include "model/session/stages.h"
#include "model/sql/detect_dialect.h"

#include <algorithm>

namespace joinlens {

namespace {

DialectGuess guessFor(const DocumentContent& content)
{
    return content.dialect ? DialectGuess{*content.dialect} : guessDialect(content.script);
}

Dialect dialectOf(const DocumentContent& content, Dialect detected)
{
    if (content.dialect)
        return *content.dialect;
    if (!content.events.empty())
        return ksqldbDialect();

    const bool hasKylinOptions =
        !content.models.empty() || !content.writtenModels.empty() || content.settings != kylin::Settings();
    return detected == standardDialect() && hasKylinOptions ? kylinDialect() : detected;
}

// A word that the script declares as a column is just a name.
bool isDeclaredColumn(const BoundScript& script, SourceRange word)
{
    const auto declaresIt = [&](TableId id) {
        const Table& table = script.catalog[id];
        return table.origin != TableOrigin::Inferred && !table.createdFrom
               && table.findColumn(textIn(*script.text, word));
    };
    return std::ranges::any_of(script.catalog.ids(), declaresIt);
}

// What could not be read might be anything, even an OR that saves the padded rows.
bool isCutOff(const BoundStatement& statement, BlockId block)
{
    return contains(statement.cutOffs, (*statement.query)[block].range.end);
}

bool isSureDespiteErrors(const BoundStatement& statement, JoinId join, const JoinVerdict& verdict)
{
    const auto staysInBlock = [](const ProofStep& step) {
        return step.kind == ProofStep::Kind::PadsFurther || step.kind == ProofStep::Kind::FailsJoin
               || (step.kind == ProofStep::Kind::FailsFilter && step.filter == StageKind::Where);
    };
    const auto isLocal = [&](const Reduction& reduction) { return std::ranges::all_of(reduction.steps, staysInBlock); };
    return !isCutOff(statement, (*statement.query)[join].owner) && std::ranges::all_of(verdict.reductions, isLocal);
}

QueryReport analyzeStatement(const Report& whole, const BoundStatement& statement, Interpreter& interpreter)
{
    QueryReport report;
    report.script = whole.script;
    report.statement = &statement;
    const BoundQuery& query = *statement.query;
    report.verdicts = effectiveJoins(query, interpreter);
    for (const JoinId id : query.joins.ids()) {
        if (statement.broken && !isSureDespiteErrors(statement, id, report.verdicts[id]))
            report.verdicts[id] = joinsAsWritten(query)[id];
    }
    if (ksqldbPart(whole)) {
        planStatement(report);
    } else if (!statement.hasErrors) {
        if (std::optional<kylin::QueryPart> part =
                kylin::matchQuery(statement, whole.script->catalog, kylinPart(whole)))
            report.engineParts.set(std::move(*part));
    }
    return report;
}

void shareOutDiagnostics(Report& report)
{
    for (const Diagnostic& diagnostic : report.script->diagnostics) {
        const auto owner =
            std::ranges::lower_bound(report.queries, diagnostic.range.begin, {},
                                     [](const QueryReport& query) { return query.statement->range.end; });
        if (owner != report.queries.end() && owner->statement->range.begin <= diagnostic.range.begin)
            owner->diagnostics.push_back(diagnostic);
        else
            report.general.push_back(diagnostic);
    }
}

void shareOutNotes(Report& report)
{
    for (const Note& note : notesIn(*report.script)) {
        const auto next = std::ranges::upper_bound(
            report.queries, note.line.end, {}, [](const QueryReport& query) { return query.statement->range.begin; });
        if (next != report.queries.begin() && std::prev(next)->statement->range.end >= note.line.begin)
            std::prev(next)->notes.push_back(note);
    }
}

BindOptions optionsUnder(const DialectGuess& guess, const Job& job)
{
    const Request& request = job.request;
    BindOptions options{.dialect = dialectOf(request.content, guess.dialect), .tables = job.inputs.tables};
    if (options.dialect == ksqldbDialect()) {
        options.engineRules = ksqldb::engineRules(request.content.script, job.inputs.events.get());
        std::ranges::for_each(options.tables, ksqldb::upperCaseNames);
    } else if (job.inputs.models->models.empty()) {
        // An engine looks at every query whole, whichever is shown.
        options.shownAt = request.showsOnlyLastQuery ? INT_MAX : request.focus;
    }
    return options;
}

}  // namespace

BindOptions bindOptionsFor(const Job& job)
{
    return optionsUnder(guessFor(job.request.content), job);
}

void updateFindings(QueryReport& query, const Run* run, const Progress& progress)
{
    const BoundStatement& statement = *query.statement;
    // An engine that refuses a statement has rules of its own to say why.
    if (!statement.hasErrors || query.script->dialect->semantics.forgiving) {
        Diagnostics found = findingsFor({.query = query.query(),
                                         .catalog = query.script->catalog,
                                         .verdicts = query.verdicts,
                                         .progress = progress,
                                         .run = run,
                                         .hasErrors = statement.hasErrors});
        std::erase_if(found, [&](const Diagnostic& finding) {
            const std::optional<JoinId> join = finding.detail ? finding.detail->join : std::nullopt;
            return statement.broken && (!join || isCutOff(statement, query.query()[*join].owner));
        });
        if (const kylin::QueryPart* matched = kylinPart(query))
            kylin::excuseRemedies(*matched, query.query(), found);
        std::erase_if(query.diagnostics, [](const Diagnostic& earlier) { return earlier.facts != nullptr; });
        append(query.diagnostics, found);
    }
    sortByPlace(query.diagnostics);
}

Report analyzeBound(BoundScript script, const Job& job)
{
    Report report;
    report.script = std::make_shared<const BoundScript>(std::move(script));
    report.fileProblems = job.inputs.problems;
    report.general = job.request.notices;
    report.engineParts.set(kylin::ScriptPart{job.inputs.models, job.request.content.settings});
    if (report.script->dialect == ksqldbDialect())
        report.engineParts.set(ksqldb::ScriptPart{job.inputs.events});

    for (const BoundStatement& statement : report.script->statements) {
        if (statement.holdsSelect)
            report.queries.emplace_back().statement = &statement;
    }
    forEachBatch(report.queries.size(), job, [&](const QueryBatch& batch) {
        for (std::size_t i = batch.begin; i < batch.end; ++i) {
            job.progress.check();
            report.queries[i] = analyzeStatement(report, *report.queries[i].statement, batch.interpreter);
        }
    });
    shareOutDiagnostics(report);
    shareOutNotes(report);
    if (ksqldbPart(report))
        checkStreamingScript(report);
    else
        checkModelsAndSettings(report);
    for (QueryReport& query : report.queries) {
        if (!query.statement->hasErrors)
            append(query.diagnostics, inferenceNotices(query));
        updateFindings(query, nullptr, job.progress);
    }
    if (job.request.focus)
        report.focus = report.queryAt(*job.request.focus);
    return report;
}

Report analyze(const Job& job)
{
    const DialectGuess guess = guessFor(job.request.content);
    Report report = analyzeBound(bindScript(job.request.content.script, optionsUnder(guess, job)), job);
    addFileNotices(report, job.inputs, job.progress);
    const std::optional<DialectSign>& sign = guess.sign;
    if (sign && sign->dialect == report.script->dialect)
        report.detectedBy = sign->word;
    else if (sign && report.script->dialect == standardDialect() && !isDeclaredColumn(*report.script, sign->word))
        report.dialectHint = sign;
    return report;
}

}  // namespace joinlens
