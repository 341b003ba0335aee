#include "model/project/lesson_checks.h"

#include "model/base/text.h"
#include "model/project/claims.h"
#include "model/session/comparisons.h"
#include "model/session/session.h"

#include <fmt/core.h>

#include <sstream>

namespace joinlens {

namespace {

std::vector<std::string> alternativesOf(const Claim& claim)
{
    std::vector<std::string> values;
    std::istringstream all(claim.value);
    for (std::string value; std::getline(all, value, '|');)
        values.emplace_back(trimmed(value));
    return values;
}

// Unless a step says otherwise, it claims to have no error.
std::vector<std::pair<Claim, std::string>> falseClaims(const DocumentContent& content, const LessonStep& step,
                                                       const Progress& progress)
{
    const SharedReport shared = reportOn({.content = content, .mainAnswer = MainAnswer::Engine}, progress);
    const Report& report = *shared;
    if (report.queries.empty() || !report.fileProblems.empty())
        return {{{"errors", "none", step.line}, report.queries.empty() ? "no query" : report.fileProblems[0].message}};
    std::vector<Claim> claims = step.claims;
    if (std::ranges::find(claims, "errors", &Claim::aspect) == claims.end())
        claims.insert(claims.begin(), {"errors", "none", step.line});
    std::vector<std::pair<Claim, std::string>> found;
    for (const Claim& claim : claims) {
        if (const std::string fact = factOf(report, claim.aspect); !contains(alternativesOf(claim), fact))
            found.emplace_back(claim, fact);
    }
    return found;
}

}  // namespace

Grade gradeAnswer(const LessonStep& exercise, DocumentContent attempt, const Progress& progress)
{
    attempt.connection.reset();  // An exercise is about the lesson's own rows.
    using Mark = Grade::Mark;
    const SharedReport own = reportOn({.content = attempt, .depth = Depth::Analysis}, progress);
    const Diagnostics diagnostics = own->diagnostics();
    if (own->queries.empty())
        return {Mark::Wrong, "Write a query first."};
    if (const Diagnostic* error = firstError(diagnostics))
        return {Mark::Wrong, "There is an error: " + error->message};

    Grade grade{Mark::Undecided,
                "JoinLens can neither prove nor refute this one. It agrees with the model answer on every small "
                "database that was tried, so it may well be right."};
    const std::string tables = attempt.script.substr(0, own->queries.back().statement->range.begin);
    for (const std::string& answer : exercise.answers) {
        Comparison comparison =
            compareScripts(attempt, tables + answer, outsideTablesOf(*own), progress, {"your query", "the answer"})
                .comparison;
        if (comparison.verdict == Verdict::Different)
            return {Mark::Wrong, "Not yet. " + joined(comparison.reasons, " "), std::move(comparison)};
        if (comparison.verdict == Verdict::Equivalent) {
            grade = {Mark::Right, "Right, and proved for any data.", std::move(comparison)};
            break;
        }
    }
    if (const auto unmet = falseClaims(attempt, exercise, progress); !unmet.empty())
        return {Mark::Wrong,
                fmt::format("Not yet: {} should be “{}”, but is “{}”.", aspectInWords(unmet[0].first.aspect),
                            joined(alternativesOf(unmet[0].first), "” or “"), unmet[0].second)};
    return grade;
}

std::vector<std::string> lessonProblems(const Lesson& lesson, const Progress& progress)
{
    std::vector<std::string> problems;
    const auto add = [&](int line, const std::string& text) {
        problems.push_back(fmt::format("{}:{}: {}", lesson.source, line, text));
    };
    const auto checkClaims = [&](const LessonStep& step, const std::string& query) {
        for (const auto& [claim, fact] : falseClaims(lesson.contentFor(query), step, progress))
            add(claim.line, fmt::format("{} is '{}', not '{}'", claim.aspect, fact, claim.value));
    };
    for (const LessonStep& step : lesson.steps) {
        if (!step.isExercise()) {
            checkClaims(step, step.query);
            continue;
        }
        for (const std::string& answer : step.answers) {
            checkClaims(step, answer);
            if (const Grade grade = gradeAnswer(step, lesson.contentFor(answer), progress);
                grade.mark != Grade::Mark::Right)
                add(step.line, "an answer is not accepted: " + grade.message);
        }
        if (gradeAnswer(step, lesson.contentFor(step.query), progress).mark != Grade::Mark::Wrong)
            add(step.line, "the query that the exercise starts with is not wrong");
    }
    return problems;
}

}  // namespace joinlens
