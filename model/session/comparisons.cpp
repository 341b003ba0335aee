#include "model/session/comparisons.h"

#include "model/session/stages.h"

#include <fmt/core.h>

#include <array>

namespace joinlens {

namespace {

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

ScriptComparison compareScripts(const DocumentContent& first, const std::string& second, std::vector<Table> outside,
                                const Progress& progress, std::array<std::string_view, 2> names)
{
    const Request request{first};
    Inputs inputs;
    inputs.tables = std::move(outside);
    Progress own(&progress);
    Interpreter interpreter(own);
    const Job job{request, inputs, interpreter, own};

    BindOptions options = bindOptionsFor(job);
    options.tables = tablesLeftBy(bindScript(first.script, options));
    options.tables = tablesLeftBy(bindScript(second, options));
    const std::array reports{analyzeBound(bindScript(first.script, options), job),
                             analyzeBound(bindScript(second, options), job)};

    ScriptComparison result;
    std::vector<std::string>& reasons = result.comparison.reasons;
    for (std::size_t i = 0; i < reports.size(); ++i) {
        const Report& report = reports.at(i);
        Diagnostics& errors = result.errors.at(i) = report.diagnostics();
        std::erase_if(errors, [](const Diagnostic& diagnostic) { return diagnostic.severity != Severity::Error; });
        const char* which = i == 0 ? "first" : "second";
        if (!errors.empty()) {
            const int line = LineIndex(*report.script->text).placeOf(errors.front().range.begin).line;
            reasons.push_back(
                fmt::format("The {} script has an error on line {}: {}", which, line, errors.front().message));
        } else if (report.queries.empty()) {
            reasons.push_back(fmt::format("The {} script has no query.", which));
        }
    }
    const auto last = [&](std::size_t i) {
        return ComparedQuery{reports.at(i).queries.back().query(), *reports.at(i).script, names.at(i)};
    };
    if (reasons.empty())
        result.comparison = compareQueries(interpreter, last(0), last(1));
    return result;
}

Comparison compareWithInnerJoin(const QueryReport& query, JoinId join, const Progress& progress)
{
    BoundQuery inner = query.query();
    inner.joins[join].kind = JoinKind::Inner;
    Interpreter interpreter(progress);
    return compareQueries(interpreter, {query.query(), *query.script}, {inner, *query.script});
}

std::vector<Table> outsideTablesOf(const Report& report)
{
    const Catalog& catalog = report.script->catalog;
    std::vector<Table> tables;
    for (const TableId id : catalog.ids()) {
        if (catalog[id].origin == TableOrigin::Outside)
            tables.emplace_back(catalog[id]).visibleUntil = INT_MAX;
    }
    return tables;
}

}  // namespace joinlens
