#include "model/findings/findings.h"
#include "model/query/describe.h"
#include "model/session/analysis.h"

#include <fmt/core.h>

namespace joinlens {

namespace {

// Each check costs as much as the statement does, so a statement with hundreds of findings gets fixes for its first.
constexpr std::size_t mostVetted = 40;
constexpr std::size_t mostPreviewed = 8;

bool hasCode(const Diagnostics& diagnostics, const std::string& code)
{
    return std::ranges::find(diagnostics, code, &Diagnostic::code) != diagnostics.end();
}

std::vector<std::string> lostModels(const QueryReport& before, const BoundScript& edited,
                                    std::span<const kylin::Model> models, const kylin::Settings& settings)
{
    std::vector<std::string> lost;
    if (edited.statements[0].hasErrors || std::ranges::none_of(before.matches, &kylin::Match::matches))
        return lost;
    const BoundQuery& query = *edited.statements[0].query;
    const kylin::Contexts contexts = kylin::contextsOf(query, edited.catalog, settings.nonEquiModels, models);
    for (const kylin::Match& match : before.matches) {
        const auto stillMatches = [&match](const kylin::Match& other) {
            return other.matches && other.mapping.size() >= match.mapping.size();
        };
        if (match.matches
            && std::ranges::none_of(kylin::matchModels(query, contexts, models.subspan(match.model, 1), settings),
                                    stillMatches))
            appendOnce(lost, models[match.model].name);
    }
    return lost;
}

// False if the fix must be withheld.
bool vet(Fix& fix, const QueryReport& before, const Request& request, const Inputs& inputs, SqliteHost& engine)
{
    const BoundStatement& statement = *before.statement;
    if (!std::ranges::all_of(fix.edits,
                             [&statement](const TextEdit& edit) { return statement.range.encloses(edit.range); }))
        return false;
    const auto edited = std::make_shared<const BoundScript>(rebindStatement(*before.script, statement, fix.edits));
    if (edited->statements.empty() || !edited->statements[0].holdsSelect)
        return false;
    Diagnostics problems = edited->diagnostics;
    if (before.ksqldb) {
        const QueryReport after = analyzeStatement(edited, edited->statements[0], inputs, request.settings, engine);
        append(problems, after.diagnostics);
        if (after.ksqldb && before.ksqldb->keyColumns != after.ksqldb->keyColumns)
            fix.effect += fmt::format(" The key becomes {}.", listed(after.ksqldb->keyColumns));
    }
    if (const std::vector<std::string> lost = lostModels(before, *edited, *inputs.models, request.settings);
        !lost.empty())
        fix.effect += fmt::format(" The model{} {} then no longer match{}.", lost.size() == 1 ? "" : "s",
                                  shortened(listed(lost), 80), lost.size() == 1 ? "es" : "");
    return std::ranges::none_of(problems, [&before](const Diagnostic& problem) {
        return problem.severity == Severity::Error && !hasCode(before.diagnostics, problem.code);
    });
}

std::string change(const std::string& before, const std::string& after)
{
    return before == after ? before + " as before" : before + " → " + after;
}

std::string previewOf(const QueryReport& before, const QueryReport& after)
{
    if (!after.result())
        return {};
    const auto rows = [](const QueryReport& query) {
        return withThousands(static_cast<std::int64_t>(query.result()->size));
    };
    std::vector<std::string> parts{"Rows: " + change(rows(before), rows(after))};
    for (const Total& total : before.evidence->totals) {
        const std::string name = describe(before.query(), total.aggregate, 40);
        const auto same = std::ranges::find_if(after.evidence->totals, [&](const Total& other) {
            return describe(after.query(), other.aggregate, 40) == name;
        });
        if (same != after.evidence->totals.end())
            parts.push_back(name + ": " + change(amountText(total.end), amountText(same->end)));
    }
    return joined(parts, "\n");
}

}  // namespace

void vetFixes(Report& report, const Request& request, const Inputs& inputs, SqliteHost& engine)
{
    for (QueryReport& query : report.queries) {
        // The window offers only the fixes of the query at the cursor.
        std::size_t vetted = report.focus && &query != &report.queries[*report.focus] ? mostVetted : 0;
        const QueryReport before = query;
        for (Diagnostic& diagnostic : query.diagnostics) {
            // Mending one error may well bring the next to light.
            if (diagnostic.severity == Severity::Error)
                continue;
            std::vector<Fix> kept;
            for (Fix& fix : diagnostic.fixes) {
                engine.progress().check();
                if (++vetted <= mostVetted && vet(fix, before, request, inputs, engine))
                    kept.push_back(std::move(fix));
            }
            diagnostic.fixes = std::move(kept);
        }
    }
}

bool previewFixes(Report& report, const Request& request, const Inputs& inputs, SqliteHost& engine)
{
    std::size_t previewed = 0;
    for (QueryReport& query : report.queries) {
        for (Diagnostic& diagnostic : query.diagnostics) {
            for (Fix& fix : diagnostic.fixes) {
                if (!query.result() || query.generatedRows || diagnostic.severity != Severity::Warning
                    || ++previewed > mostPreviewed)
                    continue;
                Request edited = request;
                edited.script = applyEdits(request.script, fix.edits);
                edited.dialect = report.script->dialect;
                edited.focus = query.statement->range.begin;
                Report after = analyze(edited, inputs, engine);
                evaluate(after, edited, inputs, engine);
                if (const std::optional<std::size_t> index = after.queryAt(query.statement->range.begin))
                    fix.preview = previewOf(query, after.queries[*index]);
            }
        }
    }
    return previewed > 0;
}

}  // namespace joinlens
