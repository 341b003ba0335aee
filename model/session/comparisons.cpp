#include "model/session/comparisons.h"

#include "model/backends/pushdown/compare_results.h"
#include "model/session/server_access.h"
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

std::string sentenceOn(const DataComparison& data, const std::string& engine)
{
    if (!data.differs())
        return fmt::format("On your data, both give the same {}, as counted by {}.", counted(data.firstRows, "row"),
                           engine);
    const std::string changed = data.changed > 0U ? fmt::format(" By {}, {} changed.", listed(data.key),
                                                                counted(data.changed.value_or(0), "row"))
                                                  : "";
    return fmt::format("On your data, as counted by {}, the first gives {} and the second {}: {} only in the first, "
                       "and {} only in the second.{}",
                       engine, counted(data.firstRows, "row"), withThousands(data.secondRows),
                       withThousands(data.onlyFirst), withThousands(data.onlySecond), changed);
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

void compareOnServer(Comparison& comparison, const Report& report, const std::string& first, const std::string& second,
                     const Progress& progress)
{
    ServerAccess& server = *report.server.value().access;
    const std::shared_ptr<pushdown::Link> link = server.link();
    if (!link) {
        comparison.reasons.emplace_back("They are not compared on your data, since there is no connection.");
        return;
    }
    const auto bound = [&](const std::string& script) {
        return bindScript(script, {.dialect = server.dialect(),
                                   .tables = server.withTables({.content = {script}}, {}, progress).tables});
    };
    try {
        comparison.onData = pushdown::compareResults(*link, bound(first), bound(second), progress);
    } catch (const SqlError& error) {
        comparison.reasons.push_back(fmt::format("They are not compared on your data. {}", error.what()));
        return;
    }
    if (comparison.onData->differs() && comparison.verdict != Verdict::Different) {
        const bool wasProved = std::exchange(comparison.verdict, Verdict::Different) == Verdict::Equivalent;
        comparison.reasons.clear();
        if (wasProved)
            comparison.reasons.emplace_back("By their text they are equivalent, so a declared key does not hold, or a "
                                            "result depends on the order of rows or on rounding.");
    }
    comparison.reasons.insert(comparison.reasons.begin(), sentenceOn(*comparison.onData, link->version()));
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
