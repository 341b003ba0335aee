#include "model/session/engine_parts.h"
#include "model/session/ignored_findings.h"
#include "model/session/session.h"
#include "model/session/stages.h"

#include <algorithm>

namespace joinlens {

QueryReport withoutData(const QueryReport& query)
{
    Report report;
    report.script = query.script;
    QueryReport& bare = report.queries.emplace_back();
    bare.script = query.script;
    bare.statement = query.statement;
    bare.verdicts = query.verdicts;
    bare.notes = query.notes;
    for (const Diagnostic& diagnostic : query.script->diagnostics) {
        if (query.statement->range.touches(diagnostic.range.begin))
            bare.diagnostics.push_back(diagnostic);
    }
    if (ksqldbPart(query))
        planStatement(bare);
    else
        bare.engineParts = query.engineParts;
    updateFindings(bare, nullptr, Progress());

    // Only the fixes that the query has were vetted.
    for (Diagnostic& diagnostic : bare.diagnostics) {
        const auto same = std::ranges::find_if(query.diagnostics, [&diagnostic](const Diagnostic& other) {
            return other.code == diagnostic.code && other.range == diagnostic.range;
        });
        diagnostic.fixes = same == query.diagnostics.end() ? std::vector<Fix>() : same->fixes;
        for (Fix& fix : diagnostic.fixes)
            fix.preview.clear();
    }
    // A model that gives other results does so by its structure.
    for (const Diagnostic& diagnostic : query.diagnostics) {
        if (diagnostic.code == "unsound-model-match")
            bare.diagnostics.push_back(diagnostic);
    }
    sortByPlace(bare.diagnostics);
    applyIgnores(report);
    return std::move(report.queries.front());
}

}  // namespace joinlens
