#include "model/project/lesson_checks.h"

#include "model/base/memory_budget.h"
#include "model/base/text.h"
#include "model/project/claims.h"
#include "model/project/lesson_script.h"
#include "model/session/comparisons.h"
#include "model/session/data_comparer.h"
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
std::vector<std::pair<Claim, std::string>> falseClaims(const Report& report, const LessonStep& step)
{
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

// The prover sees a stream join as plain SQL, to which these mean nothing.
std::vector<std::int64_t> gracePeriodsOf(const Report& report)
{
    std::vector<std::int64_t> periods;
    const syntax::Script& script = *report.script->syntax;
    for (const syntax::FromId id : script.sources.ids()) {
        const auto* join = std::get_if<syntax::Join>(&script.sources[id].node);
        if (join && join->within)
            periods.push_back(join->within->grace.value_or(-1));
    }
    return periods;
}

// Empty if nothing suggests that the columns are at fault.
std::string sentenceOnColumnOrder(const Counterexample& example)
{
    const std::vector<RelationColumn>& own = example.results[0].columns;
    const std::vector<RelationColumn>& wanted = example.results[1].columns;
    if (own.size() != wanted.size())
        return "";
    for (std::size_t i = 0; i < own.size(); ++i) {
        const auto isNamesake = [&](const RelationColumn& other) {
            return equalsIgnoringCase(other.name, own[i].name);
        };
        const auto namesake = std::ranges::find_if(wanted, isNamesake);
        if (namesake != wanted.end() && !isNamesake(wanted[i]))
            return fmt::format(" The order of columns counts: {} is column {} here, and column {} in the answer.",
                               own[i].name, i + 1, namesake - wanted.begin() + 1);
    }
    const auto sameType = [](const RelationColumn& a, const RelationColumn& b) { return a.type == b.type; };
    return !std::ranges::equal(own, wanted, sameType) && std::ranges::is_permutation(own, wanted, sameType)
               ? " The order of columns counts, and their types come in another order than the answer's."
               : "";
}

class Grader {
public:
    Grader(const Lesson& lesson, const LessonStep& exercise, GradingLimits limits, const Progress& progress)
        : m_exercise(exercise), m_limits(limits), m_progress(progress), m_tables(lesson.options)
    {
        m_tables.dialect = dialectOf(lesson);
        m_tables.script += "\n;\n" + exercise.query.substr(0, endOfTables(lesson, exercise.query)) + "\n";
    }

    Grade grade(const std::string& sql) const
    {
        const SharedReport own = run(sql);
        const Diagnostics diagnostics = own->diagnostics();
        if (const Diagnostic* error = firstError(diagnostics))
            return {Mark::Error, describeError(*error, sql)};
        if (own->queries.empty() || own->queries.back().statement->range.begin < std::ssize(m_tables.script))
            return {Mark::Error, "There is no query."};

        Grade best{Mark::Wrong, ""};
        for (const std::string& answer : m_exercise.answers) {
            Grade next = against(answer, sql, *own);
            if (best.reason.empty() || next.mark != Mark::Wrong)
                best = std::move(next);
            if (best.mark == Mark::Right)
                break;
        }
        if (const auto unmet = falseClaims(*own, m_exercise); best.mark != Mark::Wrong && !unmet.empty())
            return {Mark::Wrong, fmt::format("On the lesson's tables, {} should be “{}”, not “{}”.",
                                             aspectInWords(unmet[0].first.aspect),
                                             joined(alternativesOf(unmet[0].first), "” or “"), unmet[0].second)};
        return best;
    }

private:
    using Mark = Grade::Mark;

    DocumentContent withTables(const std::string& sql) const
    {
        DocumentContent content = m_tables;
        content.script += sql;
        return content;
    }

    SharedReport run(const std::string& sql) const
    {
        return reportOn({.content = withTables(sql),
                         .mainAnswer = MainAnswer::Engine,
                         .offersFixes = false,
                         .maxMemory = m_limits.bytes,
                         .timeLimit = m_limits.seconds},
                        m_progress);
    }

    std::string describeError(const Diagnostic& error, const std::string& sql) const
    {
        const int offset = error.range.begin - static_cast<int>(m_tables.script.size());
        if (offset < 0)
            return error.message;
        return fmt::format("Line {}: {}", LineIndex(sql).placeOf(offset).line, error.message);
    }

    Comparison compare(const std::string& sql, const std::string& answer) const
    {
        Progress limited(&m_progress);
        if (m_limits.seconds)
            limited.limitTo(*m_limits.seconds);
        const MemoryBudget budget(m_limits.bytes.value_or(defaultMemoryBudget()));
        ScriptComparison compared =
            compareScripts(withTables(sql), m_tables.script + answer, {}, limited, {"this query", "the answer"});
        Comparison& comparison = compared.comparison;
        if (comparison.verdict != Verdict::Unknown)
            return std::move(comparison);
        // The search for a small database may miss what the lesson's own rows show.
        DataComparer({.content = m_tables, .maxMemory = m_limits.bytes}).compare(compared, limited);
        if (comparison.verdict == Verdict::Different && comparison.onData)
            comparison.reasons = {fmt::format("On the lesson's tables it gives {} that the answer lacks, and lacks {}.",
                                              counted(comparison.onData->onlyFirst, "row"),
                                              withThousands(comparison.onData->onlySecond))};
        return std::move(comparison);
    }

    Grade against(const std::string& answer, const std::string& sql, const Report& own) const
    {
        Comparison comparison;
        try {
            comparison = compare(sql, answer);
        } catch (const Interrupted&) {
            m_progress.check();
            comparison.reasons = {"The time limit ran out."};
        } catch (const std::bad_alloc&) {
            comparison.reasons = {"There was not enough memory."};
        }
        const std::string reasons =
            joined(comparison.reasons, " ")
            + (comparison.counterexample ? sentenceOnColumnOrder(*comparison.counterexample) : "");
        if (comparison.verdict == Verdict::Different)
            return {Mark::Wrong, reasons, std::move(comparison)};
        if (comparison.verdict == Verdict::Unknown)
            return {Mark::Unproved, "It is neither proved nor refuted. " + reasons, std::move(comparison)};
        if (!own.script->dialect->semantics.keyedRecords)
            return {Mark::Right, "It is proved to give the answer's rows for any data.", std::move(comparison)};
        if (m_exercise.claims.empty() && gracePeriodsOf(own) != gracePeriodsOf(*run(answer)))
            return {Mark::Unproved, "As plain SQL it gives the answer's rows, but its grace period is another."};
        return {Mark::Right,
                "As plain SQL it is proved to give the answer's rows, and ksqlDB does with it what is asked.",
                std::move(comparison)};
    }

    const LessonStep& m_exercise;
    GradingLimits m_limits;
    const Progress& m_progress;
    DocumentContent m_tables;
};

}  // namespace

std::string_view markName(Grade::Mark mark)
{
    switch (mark) {
    case Grade::Mark::Right: return "right";
    case Grade::Mark::Wrong: return "wrong";
    case Grade::Mark::Unproved: return "unproved";
    case Grade::Mark::Error: break;
    }
    return "error";
}

Grade gradeAnswer(const Lesson& lesson, const LessonStep& exercise, const std::string& script, GradingLimits limits,
                  const Progress& progress)
{
    const OwnStatements own = ownStatements(lesson, script);
    if (own.redefiningLine > 0)
        return {Grade::Mark::Error,
                fmt::format("Line {}: This replaces or alters a table or view, and an answer must read the lesson's as "
                            "they are. Give a view of your own a new name.",
                            own.redefiningLine)};
    Grade grade = Grader(lesson, exercise, limits, progress).grade(own.sql);
    if (own.meddlingLine > 0 && grade.mark == Grade::Mark::Right)
        return {Grade::Mark::Unproved,
                fmt::format("The query alone is right, but line {} may change what it gives, and is not followed.",
                            own.meddlingLine)};
    if (own.queries > 1)
        grade.reason += fmt::format(" Of the {} queries, the one on line {} counts.", own.queries, own.line);
    if (own.changesTables)
        grade.reason += " The lesson's own tables are used, not the script's.";
    return grade;
}

std::vector<std::string> lessonProblems(const Lesson& lesson, const Progress& progress)
{
    std::vector<std::string> problems;
    const auto add = [&](int line, const std::string& text) {
        problems.push_back(fmt::format("{}:{}: {}", lesson.source, line, text));
    };
    for (const LessonStep& step : lesson.steps) {
        if (!step.isExercise()) {
            const SharedReport report =
                reportOn({.content = lesson.contentFor(step.query), .mainAnswer = MainAnswer::Engine}, progress);
            for (const auto& [claim, fact] : falseClaims(*report, step))
                add(claim.line, fmt::format("{} is '{}', not '{}'", claim.aspect, fact, claim.value));
            continue;
        }
        for (const std::string& answer : step.answers) {
            LessonStep alone = step;
            alone.answers = {answer};
            if (const Grade grade = gradeAnswer(lesson, alone, answer, {}, progress); grade.mark != Grade::Mark::Right)
                add(step.line, "an answer is not accepted: " + grade.reason);
        }
        const Grade::Mark start = gradeAnswer(lesson, step, step.query, {}, progress).mark;
        if (start == Grade::Mark::Right || start == Grade::Mark::Unproved)
            add(step.line, "the query that the exercise starts with is not wrong");
    }
    return problems;
}

}  // namespace joinlens
