#include "model/kylin/workload.h"

#include "model/base/text.h"
#include "model/query/describe.h"

#include <fmt/core.h>

namespace joinlens {

namespace {

Answer answerOf(std::span<const kylin::Match> contexts)
{
    const bool unsound = std::ranges::any_of(contexts, &kylin::Match::givesOtherResults);
    if (contexts.empty() || !std::ranges::all_of(contexts, &kylin::Match::optimized))
        return std::ranges::any_of(contexts, &kylin::Match::optimized) ? Answer::Part : Answer::None;
    if (std::ranges::all_of(contexts, &kylin::Match::strict))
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

}  // namespace

std::vector<Answer> answersOf(const Report& report, const QueryReport& query)
{
    std::vector<Answer> answers(report.models->size());
    const std::size_t contexts = query.contexts ? query.contexts->contexts.size() : 0;
    for (std::size_t i = 0; i < answers.size(); ++i)
        answers[i] = answerOf(std::span(query.matches).subspan(i * contexts, contexts));
    return answers;
}

bool answersNow(Answer answer, const kylin::Settings& settings)
{
    return answer >= Answer::Match && (settings.optimization || answer < Answer::Gain);
}

std::string_view answerName(Answer answer)
{
    return std::array{"", "part", "match", "match, unsound", "gain", "gain, unsound"}.at(
        static_cast<std::size_t>(answer));
}

bool isWorkload(const Report& report)
{
    return report.queries.size() > 1 && !report.models->empty();
}

std::string workloadSummary(const Report& report)
{
    std::map<Answer, std::size_t> counts;
    for (const QueryReport& query : report.queries)
        ++counts[overallAnswer(answersOf(report, query))];
    const bool checked = std::ranges::all_of(
        report.queries, [](const QueryReport& query) { return query.audited || query.matches.empty(); });
    const auto unsound = [&](Answer answer) { return checked ? fmt::format(" ({} unsound)", counts[answer]) : ""; };
    return fmt::format("{} of {} queries match as written{}; the optimization gains {}{}",
                       counts[Answer::Match] + counts[Answer::UnsoundMatch], report.queries.size(),
                       unsound(Answer::UnsoundMatch), counts[Answer::Gain] + counts[Answer::UnsoundGain],
                       unsound(Answer::UnsoundGain));
}

SharedGrid workloadGrid(const std::shared_ptr<const Report>& report)
{
    std::vector<GridColumn> columns{
        {"line", TypeKind::Integer}, {"query", TypeKind::Text}, {"any model", TypeKind::Text, true}};
    const std::size_t first = columns.size();
    for (const kylin::Model& model : *report->models)
        columns.push_back({model.name, TypeKind::Text, true});
    const auto cell = [&shown = *report, first, lines = LineIndex(*report->script->text)](std::size_t row,
                                                                                          std::size_t column) {
        const QueryReport& query = shown.queries[row];
        if (column < 2)
            return Cell{column == 0 ? Value::ofInteger(lines.placeOf(query.statement->range.begin).line)
                                    : Value::ofText(describe(query.query(), query.statement->range, 200))};
        const std::vector<Answer> answers = answersOf(shown, query);
        const Answer answer = column < first ? overallAnswer(answers) : answers[column - first];
        return Cell{Value::ofText(answer == Answer::None ? "–" : answerName(answer))};
    };
    return computedGrid(std::move(columns), report->queries.size(), report, cell, [&shown = *report](std::size_t row) {
        const Answer answer = overallAnswer(answersOf(shown, shown.queries[row]));
        if (answer == Answer::UnsoundMatch || answer == Answer::UnsoundGain)
            return RowTone::RightOnly;
        return answer == Answer::Match ? RowTone::Matched
                                       : (answer == Answer::Gain ? RowTone::LeftOnly : RowTone::Plain);
    });
}

}  // namespace joinlens
