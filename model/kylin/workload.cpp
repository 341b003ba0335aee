#include "model/kylin/workload.h"

#include "model/query/describe.h"
#include "model/run/local_grid.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <span>

namespace joinlens::kylin {

namespace {

Answer answerOf(std::span<const Match> contexts)
{
    const bool unsound = std::ranges::any_of(contexts, &Match::givesOtherResults);
    if (contexts.empty() || !std::ranges::all_of(contexts, &Match::canAnswer))
        return std::ranges::any_of(contexts, &Match::canAnswer) ? Answer::Part : Answer::None;
    if (std::ranges::all_of(contexts, &Match::strict))
        return unsound ? Answer::UnsoundMatch : Answer::Match;
    return unsound ? Answer::UnsoundGain : Answer::Gain;
}

// For the query as a whole. Kylin may pick any model that matches, so one unsound model makes it unsound.
Answer overallAnswer(const std::vector<Answer>& answers)
{
    for (const Answer answer : {Answer::UnsoundMatch, Answer::Match, Answer::UnsoundGain, Answer::Gain, Answer::Part}) {
        if (contains(answers, answer))
            return answer;
    }
    return Answer::None;
}

RowTone toneOf(Answer answer)
{
    switch (answer) {
    case Answer::Match: return RowTone::Matched;
    case Answer::Gain: return RowTone::LeftOnly;
    case Answer::UnsoundMatch:
    case Answer::UnsoundGain: return RowTone::RightOnly;
    default: return RowTone::Plain;
    }
}

}  // namespace

std::vector<Answer> answersOf(const ScriptPart& script, const QueryPart* query)
{
    std::vector<Answer> answers(script.models().size(), Answer::None);
    if (!query)
        return answers;
    const std::size_t contexts = query->contexts->contexts.size();
    for (std::size_t i = 0; i < answers.size(); ++i)
        answers[i] = answerOf(std::span(query->matches).subspan(i * contexts, contexts));
    return answers;
}

bool answersNow(Answer answer, const Settings& settings)
{
    if (answer == Answer::Gain || answer == Answer::UnsoundGain)
        return settings.optimization;
    return answer == Answer::Match || answer == Answer::UnsoundMatch;
}

std::string_view answerName(Answer answer)
{
    switch (answer) {
    case Answer::Part: return "part";
    case Answer::Match: return "match";
    case Answer::UnsoundMatch: return "match, unsound";
    case Answer::Gain: return "gain";
    case Answer::UnsoundGain: return "gain, unsound";
    case Answer::None: break;
    }
    return "";
}

std::string missText(const QueryPart* query, std::optional<std::size_t> model)
{
    if (!query)
        return "it has an error, or reads no table";
    std::vector<const Match*> misses;
    const std::size_t contexts = query->contexts->contexts.size();
    std::span<const Match> matches = query->matches;
    if (model)
        matches = matches.subspan(*model * contexts, contexts);
    for (const Match& match : matches) {
        if (!match.canAnswer())
            misses.push_back(&match);
    }
    const Match& nearest = **std::ranges::min_element(misses, {}, &Match::obstacles);
    return fmt::format("{}{}", model ? "" : query->modelOf(nearest).name + ": ", briefReason(nearest));
}

std::string workloadSummary(const Workload& workload)
{
    std::map<Answer, std::size_t> counts;
    bool audited = true;
    for (const Workload::Query& query : workload.queries) {
        ++counts[overallAnswer(answersOf(workload.models, query.part.get()))];
        audited = audited && (!query.part || query.part->audited);
    }
    const auto unsound = [&](Answer answer) { return audited ? fmt::format(" ({} unsound)", counts[answer]) : ""; };
    return fmt::format("{} of {} queries match as written{}; the optimization gains {}{}",
                       counts[Answer::Match] + counts[Answer::UnsoundMatch], workload.queries.size(),
                       unsound(Answer::UnsoundMatch), counts[Answer::Gain] + counts[Answer::UnsoundGain],
                       unsound(Answer::UnsoundGain));
}

SharedGrid workloadGrid(Workload workload)
{
    std::vector<GridColumn> columns{{"line", TypeKind::Integer},
                                    {"query", TypeKind::Text},
                                    {.name = "any model", .type = TypeKind::Text, .remark = true}};
    const std::size_t firstModel = columns.size();
    for (const Model& model : workload.models.models())
        columns.push_back({.name = model.name, .type = TypeKind::Text, .remark = true});

    const auto shown = std::make_shared<const Workload>(std::move(workload));
    const auto answersAt = [shown](Count row) { return answersOf(shown->models, shown->queries[row].part.get()); };
    const auto cell = [shown, answersAt, firstModel, lines = LineIndex(*shown->script->text)](Count row,
                                                                                              std::size_t column) {
        const BoundStatement& statement = *shown->queries[row].statement;
        if (column == 0)
            return Cell{Value::ofInteger(lines.placeOf(statement.range.begin).line)};
        if (column == 1)
            return Cell{Value::ofText(describe(*statement.query, statement.range, 200))};
        const std::vector<Answer> answers = answersAt(row);
        const Answer answer = column < firstModel ? overallAnswer(answers) : answers[column - firstModel];
        if (answer != Answer::None && answer != Answer::Part)
            return Cell{Value::ofText(answerName(answer))};
        const std::optional<std::size_t> model =
            column < firstModel ? std::nullopt : std::optional(column - firstModel);
        return Cell{Value::ofText((answer == Answer::Part ? "part; " : "no; ")
                                  + missText(shown->queries[row].part.get(), model))};
    };
    return computedGrid(std::move(columns), shown->queries.size(), cell,
                        [answersAt](Count row) { return toneOf(overallAnswer(answersAt(row))); });
}

}  // namespace joinlens::kylin
