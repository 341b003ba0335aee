#include "model/kylin/output.h"

#include "model/base/json.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>
#include <span>

namespace joinlens::kylin {

namespace {

struct Mark {
    Answer answer;
    char letter;
};

constexpr std::array<Mark, 6> marks{{{Answer::None, '.'},
                                     {Answer::Part, 'p'},
                                     {Answer::Match, 'M'},
                                     {Answer::UnsoundMatch, '!'},
                                     {Answer::Gain, 'g'},
                                     {Answer::UnsoundGain, 'X'}}};

std::string_view sameResults(Verdict verdict)
{
    if (verdict == Verdict::Unknown)
        return "unknown";
    return verdict == Verdict::Equivalent ? "yes" : "no";
}

// What holds for every model is said only once.
std::string matchText(const QueryPart& part, const Match& match, std::set<std::string>& said)
{
    const Model& model = part.modelOf(match);
    std::string text = fmt::format("\nModel {}, for {}: {}; {}\n", model.name, aliasesOf(part.contextOf(match).graph),
                                   matchVerdict(match), resultsVerdict(match));
    for (std::size_t i = 0; match.usesFactTable() && i < match.joins.size(); ++i)
        text += fmt::format("  {}: {}\n", describeJoin(model.graph, model.graph.joins[i]),
                            statusName(match.joins[i].status));
    std::vector<std::string> lines;
    for (const Reason& reason : match.reasons) {
        if (!reason.ofQuery || said.insert(reason.message).second)
            lines.push_back(reason.message);
    }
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

void writeModel(JsonWriter& json, const Model& model)
{
    json.key("name").text(model.name);
    if (!model.outOfService.empty())
        json.key("status").text(model.outOfService);
    json.key("fact_table").text(model.graph.tables[0].identity);
    json.objects("joins", model.graph.joins, [&](const GraphJoin& join) {
        json.key("kind").text(joinKindName(join.kind));
        json.key("parent").text(model.graph.tables[join.parent].alias);
        json.key("child").text(model.graph.tables[join.child].alias);
    });
}

void writeMatch(JsonWriter& json, const QueryPart& part, const Match& match, std::string_view script)
{
    const Model& model = part.modelOf(match);
    const JoinGraph& context = part.contextOf(match).graph;
    json.key("name").text(model.name);
    json.key("context").number(match.context);
    json.key("strict").boolean(match.strict);
    json.key("optimized").boolean(match.optimized);
    json.key("matches").boolean(match.matches);
    if (match.optimized) {
        const auto aliases = json.key("aliases").object();
        for (std::size_t i = 0; i < match.mapping.size(); ++i)
            json.key(context.tables[i].alias).text(model.graph.tables[match.mapping[i]].alias);
    }
    {
        const auto statuses = json.key("joins").array(true);
        for (const JoinOutcome& outcome : match.joins)
            json.text(statusName(outcome.status));
    }
    json.objects("reasons", match.reasons, [&json](const Reason& reason) { json.key("message").text(reason.message); });
    const Audit unaudited;
    const Audit& audit = match.audit ? *match.audit : unaudited;
    json.key("same_results").text(sameResults(audit.comparison.verdict));
    if (const std::optional<Counterexample>& example = audit.comparison.counterexample)
        json.key("counterexample").text(example->inserts);
    if (match.audit) {
        json.key("evidence").texts(audit.comparison.reasons);
        json.key("assumptions").texts(audit.assumptions);
    }
    if (!match.advice.empty())
        json.key("advice").texts(match.advice);
    if (match.rewrite)
        json.key("rewrite").text(applyEdits(script, match.rewrite->edits));
}

std::string modelsText(const QueryPart& part, std::size_t mostListed)
{
    const std::vector<const Match*> ranked = nearestFirst(part.matches);
    std::string text;
    std::set<std::string> said;
    for (const Match* match : std::span(ranked).first(std::min(ranked.size(), mostListed)))
        text += matchText(part, *match, said);
    if (ranked.size() > mostListed)
        text += fmt::format("\n… and {} more, which --format json lists\n", ranked.size() - mostListed);
    return text;
}

std::string workloadText(const Workload& workload)
{
    std::string text = "Workload: " + workloadSummary(workload) + "\n";
    for (const Mark& mark : marks) {
        if (mark.answer != Answer::None)
            text += fmt::format("  {} {}", mark.letter, answerName(mark.answer));
    }
    text += "\n";

    std::string heading = "\n    line";
    const std::vector<Model>& models = workload.models.models();
    for (std::size_t i = 0; i < models.size(); ++i) {
        text += fmt::format("  model {}: {}\n", i + 1, models[i].name);
        heading += fmt::format("{:>4}", i + 1);
    }
    text += heading + "\n";

    const LineIndex lines(*workload.script->text);
    for (const Workload::Query& query : workload.queries) {
        text += fmt::format("{:>8}", lines.placeOf(query.statement->range.begin).line);
        const std::vector<Answer> answers = answersOf(workload.models, query.part.get());
        for (const Answer answer : answers)
            text += fmt::format("{:>4}", std::ranges::find(marks, answer, &Mark::answer)->letter);
        const auto misses = [](Answer answer) { return answer == Answer::None || answer == Answer::Part; };
        text += (std::ranges::all_of(answers, misses) ? "   " + missText(query.part.get(), {}) : "") + "\n";
    }
    return text + "\n";
}

std::string matchSummary(const QueryPart& part)
{
    const std::vector<Answer> answers = answersOf(part.script, &part);
    const auto matching =
        std::ranges::count_if(answers, [&part](Answer answer) { return answersNow(answer, part.script.settings); });
    if (answers.size() == 1)
        return matching == 0 ? "the model does not match" : "the model matches";
    return fmt::format("{} of {} models {}", matching, answers.size(), matching == 1 ? "matches" : "match");
}

std::vector<std::pair<JoinId, Badge>> joinsInModel(const QueryPart& part, std::optional<std::size_t> model)
{
    if (const auto firstHit = std::ranges::find(part.matches, true, &Match::matches);
        !model && firstHit != part.matches.end())
        model = firstHit->model;
    std::vector<std::pair<JoinId, Badge>> joins;
    for (const Match& match : part.matches) {
        if (match.model != model)
            continue;
        for (const JoinOutcome& outcome : match.joins) {
            if (!outcome.queryJoin || outcome.status == JoinStatus::Failed)
                continue;
            const char* text = outcome.status == JoinStatus::Matched ? "in the model" : "in the model as LEFT_OR_INNER";
            joins.emplace_back(*outcome.queryJoin, Badge{text, Tone::Good});
        }
    }
    return joins;
}

}  // namespace joinlens::kylin
