#include "model/project/lesson_checks.h"

#include "model/base/text.h"
#include "model/query/walk.h"
#include "model/session/session.h"

#include <fmt/core.h>

#include <sstream>

namespace joinlens {

namespace {

std::vector<std::string> resultRows(const RowTable& result)
{
    std::vector<std::string> rows;
    for (std::size_t row = 0; row < result.size; ++row) {
        std::vector<std::string> cells;
        for (const ColumnView& column : result.columns)
            cells.push_back(displayText(column[row], TypeKind::Unknown));
        rows.push_back(joined(cells, " "));
    }
    return rows;
}

std::string factOf(const Report& report, const std::string& aspect)
{
    const QueryReport& query = report.queries.back();
    std::vector<std::string> facts;
    if (query.result() && (aspect == "rows" || aspect == "result"))
        facts = aspect == "rows" ? std::vector{std::to_string(query.result()->size)} : resultRows(*query.result());
    if (query.ksqldb && aspect == "key")
        facts = query.ksqldb->keyColumns;
    if (query.replay && aspect == "outputs")
        facts = {std::to_string(query.replay->outputs.size())};
    for (const JoinId id : joinsInTextOrder(query.query())) {
        if (const JoinRun* run = aspect == "counts" ? query.ran(id) : nullptr)
            facts.push_back(fmt::format("{}/{}/{}", run->left.unmatched, run->matchedPairs, run->right.unmatched));
        else if (aspect == "effective")
            facts.emplace_back(joinKindName(query.verdicts[id].effective));
    }
    for (const Diagnostic& diagnostic : report.diagnostics()) {
        if (aspect == (diagnostic.severity == Severity::Error ? "errors" : "warnings")
            && diagnostic.severity != Severity::Info)
            appendOnce(facts, diagnostic.code);
    }
    for (const kylin::Match& match : query.matches) {
        if (aspect == "match" || aspect == "results")
            facts.emplace_back(aspect == "match" ? matchVerdict(match) : resultsVerdict(match));
    }
    return facts.empty() ? "none" : joined(facts, ", ");
}

std::vector<std::string> alternativesOf(const Claim& claim)
{
    std::vector<std::string> values;
    std::istringstream all(claim.value);
    for (std::string value; std::getline(all, value, '|');)
        values.emplace_back(trimmed(value));
    return values;
}

// Unless a step says otherwise, it claims to have no error.
std::vector<std::pair<Claim, std::string>> falseClaims(SqliteHost& engine, const Request& request,
                                                       const LessonStep& step)
{
    const Report report = fullReport(request, InputCache().load(request, engine.progress()), engine);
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

std::string_view aspectInWords(const std::string& aspect)
{
    // In the order of `claimAspects`.
    constexpr std::array words{"the number of rows", "the result", "the counts", "the effective types",
                               "the warnings",       "the errors", "the key",    "the number of output records",
                               "Kylin's verdict",    "the audit"};
    return words.at(std::ranges::find(claimAspects, aspect) - claimAspects.begin());
}

}  // namespace

Grade gradeAnswer(SqliteHost& engine, const LessonStep& exercise, const Request& attempt)
{
    using Mark = Grade::Mark;
    const Inputs inputs = InputCache().load(attempt, engine.progress());
    const Report own = analyze(attempt, inputs, engine);
    const Diagnostics diagnostics = own.diagnostics();
    const auto error = std::ranges::find(diagnostics, Severity::Error, &Diagnostic::severity);
    if (own.queries.empty() || error != diagnostics.end())
        return {Mark::Wrong, own.queries.empty() ? "Write a query first." : "There is an error: " + error->message};

    Grade grade{Mark::Undecided,
                "JoinLens can neither prove nor refute this one. It agrees with the model answer on every small "
                "database that was tried, so it may well be right."};
    const std::string tables = attempt.script.substr(0, own.queries.back().statement->range.begin);
    for (const std::string& answer : exercise.answers) {
        Comparison comparison =
            compareScripts(attempt, tables + answer, inputs, engine, {"your query", "the answer"}).comparison;
        if (comparison.verdict == Verdict::Different)
            return {Mark::Wrong, "Not yet. " + joined(comparison.reasons, " "), std::move(comparison)};
        if (comparison.verdict == Verdict::Equivalent) {
            grade = {Mark::Right, "Right, and proved for any data.", std::move(comparison)};
            break;
        }
    }
    if (const auto unmet = falseClaims(engine, attempt, exercise); !unmet.empty())
        return {Mark::Wrong,
                fmt::format("Not yet: {} should be “{}”, but is “{}”.", aspectInWords(unmet[0].first.aspect),
                            joined(alternativesOf(unmet[0].first), "” or “"), unmet[0].second)};
    return grade;
}

std::vector<std::string> lessonProblems(SqliteHost& engine, const Lesson& lesson)
{
    std::vector<std::string> problems;
    const auto add = [&](int line, const std::string& text) {
        problems.push_back(fmt::format("{}:{}: {}", lesson.source, line, text));
    };
    for (const LessonStep& step : lesson.steps) {
        for (const std::string& query : step.isExercise() ? step.answers : std::vector{step.query}) {
            for (const auto& [claim, fact] : falseClaims(engine, lesson.requestFor(query), step))
                add(claim.line, fmt::format("{} is '{}', not '{}'", claim.aspect, fact, claim.value));
            if (const Grade grade = step.isExercise() ? gradeAnswer(engine, step, lesson.requestFor(query))
                                                      : Grade{Grade::Mark::Right, {}};
                grade.mark != Grade::Mark::Right)
                add(step.line, "an answer is not accepted: " + grade.message);
        }
        if (step.isExercise() && gradeAnswer(engine, step, lesson.requestFor(step.query)).mark != Grade::Mark::Wrong)
            add(step.line, "the query that the exercise starts with is not wrong");
    }
    return problems;
}

}  // namespace joinlens
