#include "model/present/output.h"
#include "model/base/text.h"
#include "model/kylin/workload.h"
#include "model/types/json_values.h"

#include <fmt/core.h>

namespace joinlens {

namespace {

std::string matchText(const QueryReport& query, const kylin::Model& model, const kylin::Match& match)
{
    std::string text = fmt::format("\nModel {}, for {}: {}; {}\n", model.name,
                                   aliasesOf(query.contexts->contexts[match.context].graph), matchVerdict(match),
                                   resultsVerdict(match));
    for (std::size_t i = 0; match.usesFactTable() && i < match.joins.size(); ++i)
        text += fmt::format("  {}: {}\n", kylin::describeJoin(model.graph, model.graph.joins[i]),
                            kylin::statusName(match.joins[i].status));
    std::vector<std::string> lines;
    for (const kylin::Reason& reason : match.reasons)
        lines.push_back(reason.message);
    if (match.audit) {
        append(lines, match.audit->comparison.reasons);
        for (const std::string& assumption : match.audit->assumptions)
            lines.push_back("Assumed: " + assumption);
        if (const std::optional<Counterexample>& example = match.audit->comparison.counterexample)
            lines.push_back(qs(trimmed(example->inserts)).replace("\n", "\n  ").toStdString());
    }
    append(lines, match.advice);
    if (match.rewrite)
        lines.push_back("fix: " + match.rewrite->title + ". " + match.rewrite->effect);
    for (const std::string& line : lines)
        text += "  " + line + "\n";
    return text;
}

}  // namespace

std::string modelsText(const Report& report, const QueryReport& query)
{
    const std::size_t mostListed = report.queries.size() > 50 ? 1 : 8;
    const std::vector<const kylin::Match*> ranked = kylin::nearestFirst(query.matches);
    std::string text;
    for (const kylin::Match* match : std::span(ranked).first(std::min(ranked.size(), mostListed)))
        text += matchText(query, (*report.models)[match->model], *match);
    if (ranked.size() > mostListed)
        text += fmt::format("\n… and {} more, which --format json lists\n", ranked.size() - mostListed);
    return text;
}

std::string workloadText(const Report& report)
{
    if (!isWorkload(report))
        return {};
    std::string text = "Workload: " + workloadSummary(report) + "\n";
    constexpr std::string_view marks = ".pM!gX";
    for (std::size_t i = 1; i < marks.size(); ++i)
        text += fmt::format("  {} {}", marks[i], answerName(static_cast<Answer>(i)));
    std::string heading = "\n    line";
    text += "\n";
    for (std::size_t i = 0; i < report.models->size(); ++i) {
        text += fmt::format("  model {}: {}\n", i + 1, (*report.models)[i].name);
        heading += fmt::format("{:>4}", i + 1);
    }
    text += heading + "\n";
    const LineIndex lines(*report.script->text);
    for (const QueryReport& query : report.queries) {
        text += fmt::format("{:>8}", lines.placeOf(query.statement->range.begin).line);
        for (const Answer answer : answersOf(report, query))
            text += std::string(3, ' ') + marks[static_cast<std::size_t>(answer)];
        text += "\n";
    }
    return text + "\n";
}

}  // namespace joinlens
