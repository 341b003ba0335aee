#include "model/session/analysis.h"

#include "model/backends/memory/interpreter.h"
#include "model/findings/findings.h"
#include "model/ksqldb/binding.h"
#include "model/ksqldb/rejections.h"
#include "model/present/notes.h"
#include "model/session/file_notices.h"
#include "model/sql/detect_dialect.h"

#include <fmt/core.h>

namespace joinlens {

namespace {

Dialect dialectOf(const Request& request)
{
    if (request.dialect)
        return *request.dialect;
    const Dialect detected = request.events.empty() ? detectDialect(request.script) : ksqldbDialect();
    const bool kylinOptions =
        !request.models.empty() || !request.writtenModels.empty() || request.settings != kylin::Settings();
    return detected == standardDialect() && kylinOptions ? kylinDialect() : detected;
}

Diagnostics inferredTableNotice(const QueryReport& report)
{
    std::vector<std::string> names;
    SourceRange first;
    for (const Relation& relation : report.query().relations) {
        if (!relation.isTable() || report.script->catalog[relation.table].origin != TableOrigin::Inferred)
            continue;
        first = names.empty() ? relation.range : first;
        appendOnce(names, relation.name);
    }
    if (names.empty())
        return {};
    const auto nearest = nearestName(names[0], report.script->catalog.declaredNames(first.begin));
    return {
        {"inferred-table", Severity::Info,
         fmt::format("{} {} not declared, so the columns are inferred from their use.{}", shortened(listed(names), 120),
                     names.size() == 1 ? "is" : "are", nearest ? fmt::format(" Did you mean {}?", *nearest) : ""),
         first}};
}

Report analyzeBound(BoundScript bound, const Request& request, const Inputs& inputs, SqliteHost& engine)
{
    Report report;
    report.script = std::make_shared<const BoundScript>(std::move(bound));
    report.models = inputs.models;
    report.settings = request.settings;
    report.eventFile = inputs.events;
    report.fileProblems = inputs.problems;
    report.general = inputs.notices;
    for (const BoundStatement& statement : report.script->statements) {
        engine.progress().check();
        if (statement.holdsSelect)
            report.queries.push_back(analyzeStatement(report.script, statement, inputs, request.settings, engine));
    }
    for (const Diagnostic& diagnostic : report.script->diagnostics) {
        const auto owner =
            std::ranges::lower_bound(report.queries, diagnostic.range.begin, {},
                                     [](const QueryReport& query) { return query.statement->range.end; });
        const bool owned = owner != report.queries.end() && owner->statement->range.begin <= diagnostic.range.begin;
        (owned ? owner->diagnostics : report.general).push_back(diagnostic);
    }
    for (QueryReport& query : report.queries) {
        append(query.diagnostics, query.statement->hasErrors ? Diagnostics() : inferredTableNotice(query));
        updateFindings(query, nullptr);
    }
    collectNotes(report);
    return report;
}

// The tables as they stand at the end of the script, for another script to use.
std::vector<Table> tablesLeftBy(const BoundScript& script)
{
    std::vector<Table> tables;
    for (const TableId id : script.catalog.ids()) {
        Table table = script.catalog[id];
        if (table.view || table.visibleUntil != INT_MAX)
            continue;
        table.origin = table.origin == TableOrigin::Inferred ? table.origin : TableOrigin::Outside;
        table.visibleFrom = 0;
        tables.push_back(std::move(table));
    }
    return tables;
}

}  // namespace

BindOptions bindOptionsFor(Dialect dialect, const Inputs& inputs)
{
    BindOptions options{dialect, inputs.tables};
    if (dialect != ksqldbDialect())
        return options;
    options.engineRules = &ksqldb::engineRules();
    std::ranges::for_each(options.tables, ksqldb::upperCaseNames);
    return options;
}

QueryReport analyzeStatement(const std::shared_ptr<const BoundScript>& script, const BoundStatement& statement,
                             const Inputs& inputs, const kylin::Settings& settings, SqliteHost& engine)
{
    QueryReport report;
    report.script = script;
    report.statement = &statement;
    const BoundQuery& query = *statement.query;
    SqliteFolder folder(engine);
    // What could not be read might be anything, even an OR that saves the padded rows.
    report.verdicts = statement.broken ? joinsAsWritten(query) : effectiveJoins(query, folder);
    if (script->dialect == ksqldbDialect())
        report.ksqldb = ksqldb::planQuery(statement, script->catalog);
    if (report.ksqldb)
        report.diagnostics = ksqldb::checkStatement(statement, script->catalog, *report.ksqldb);
    if (script->dialect != ksqldbDialect() && !statement.hasErrors && !inputs.models->empty()) {
        report.contexts = std::make_shared<const kylin::Contexts>(
            kylin::contextsOf(query, script->catalog, settings.nonEquiModels, *inputs.models));
        report.matches = kylin::matchModels(query, *report.contexts, *inputs.models, settings);
    }
    return report;
}

void updateFindings(QueryReport& query, Evaluator* evaluator)
{
    if (!query.statement->hasErrors) {
        const Diagnostics found = findingsFor({query.query(), query.script->catalog, query.verdicts,
                                               evaluator ? query.evidence.get() : nullptr, evaluator});
        std::set<std::string> codes;
        for (const Diagnostic& finding : found)
            codes.insert(finding.code);
        std::erase_if(query.diagnostics, [&codes](const Diagnostic& earlier) { return codes.contains(earlier.code); });
        append(query.diagnostics, found);
    }
    std::ranges::stable_sort(query.diagnostics, {},
                             [](const Diagnostic& diagnostic) { return diagnostic.range.begin; });
}

Report analyze(const Request& request, const Inputs& inputs, SqliteHost& engine)
{
    Report report =
        analyzeBound(bindScript(request.script, bindOptionsFor(dialectOf(request), inputs)), request, inputs, engine);
    addFileNotices(report, inputs, engine.progress());
    return report;
}

Report fullReport(const Request& request, const Inputs& inputs, SqliteHost& engine)
{
    Report report = analyze(request, inputs, engine);
    evaluate(report, request, inputs, engine);
    auditModels(report, inputs, engine);
    vetFixes(report, request, inputs, engine);
    return report;
}

ScriptComparison compareScripts(const Request& first, const std::string& second, const Inputs& inputs,
                                SqliteHost& engine, std::array<std::string_view, 2> names)
{
    BindOptions options = bindOptionsFor(dialectOf(first), inputs);
    options.tables = tablesLeftBy(bindScript(first.script, options));
    options.tables = tablesLeftBy(bindScript(second, options));
    ScriptComparison result{{},
                            {analyzeBound(bindScript(first.script, options), first, inputs, engine),
                             analyzeBound(bindScript(second, options), first, inputs, engine)}};
    for (std::size_t i = 0; i < result.reports.size(); ++i) {
        const Report& report = result.reports.at(i);
        const Diagnostics diagnostics = report.diagnostics();
        const auto error = std::ranges::find(diagnostics, Severity::Error, &Diagnostic::severity);
        const char* which = i == 0 ? "first" : "second";
        if (error != diagnostics.end())
            result.comparison.reasons.push_back(
                fmt::format("The {} script has an error on line {}: {}", which,
                            LineIndex(*report.script->text).placeOf(error->range.begin).line, error->message));
        else if (report.queries.empty())
            result.comparison.reasons.push_back(fmt::format("The {} script has no query.", which));
    }
    const auto last = [&](std::size_t i) {
        return ComparedQuery{result.reports.at(i).queries.back().query(), *result.reports.at(i).script, names.at(i)};
    };
    if (result.comparison.reasons.empty())
        result.comparison = compareQueries(engine, last(0), last(1));
    return result;
}

}  // namespace joinlens
