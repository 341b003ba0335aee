#include "views/export/step_outcome.h"

#include "model/present/engine_output.h"
#include "model/project/lesson_script.h"
#include "model/query/walk.h"
#include "model/session/engine_parts.h"
#include "model/session/session.h"
#include "views/pictures/row_matching_picture.h"
#include "views/pictures/timeline_picture.h"

#include <fmt/core.h>

namespace joinlens {

namespace {

SharedReport reportOnStep(const Lesson& lesson, const std::string& query, const Progress& progress)
{
    constexpr double mostSeconds = 60;
    return reportOn({.content = lesson.contentFor(query),
                     .mainAnswer = MainAnswer::Engine,
                     .offersFixes = false,
                     .timeLimit = mostSeconds},
                    progress);
}

void addMatchingFigures(const QueryReport& query, std::vector<StepFigure>& figures, const Progress& progress)
{
    std::vector<JoinId> joins = joinsInTextOrder(query.query());
    std::stable_partition(joins.begin(), joins.end(),
                          [telling = mostTellingJoin(query)](JoinId id) { return id == telling; });
    for (const JoinId id : joins) {
        const std::optional<RowMatching> matching =
            query.run && query.ran(id) ? rowMatchingOf(query, id, DataValues::Shown, progress) : std::nullopt;
        if (!matching)
            continue;
        StepFigure& figure = figures.emplace_back();
        figure.title = "Row matching: " + qs(stepName(query.query(), id));
        for (std::size_t i = 0; i < matching->steps.size(); ++i)
            figure.frames.push_back({rowMatchingPicture(*matching, i), qs(narration(*matching, matching->steps[i]))});
    }
}

StepFigure figureOf(const PictureKind& kind, const PictureSubject& subject, const Progress& progress)
{
    constexpr int mostFrames = 40;
    StepFigure figure{kind.exportTitle, {}};
    const int arrivals =
        &kind == &timelinePictureKind ? static_cast<int>(replayedPart(*subject.query)->replay->arrivals.size()) : 0;
    for (int i = 0; i < arrivals && arrivals <= mostFrames; ++i)
        figure.frames.push_back({timelinePicture(*subject.query, {.current = i}).picture});
    figure.frames.push_back({kind.draw(subject, {Labels::Whole, DataValues::Shown}, progress)});
    return figure;
}

std::vector<StepFigure> figuresOf(const PictureKind* wanted, const SharedReport& report, const Progress& progress)
{
    const QueryReport& query = report->queries.back();
    const PictureSubject subject = subjectOf(report, query);
    const PictureKind& kind = wanted && wanted->whyNot(subject).empty() ? *wanted : *pictureKinds().front();
    const bool isMatching = &kind == &rowMatchingPictureKind;
    std::vector<StepFigure> figures;
    if (!isMatching && kind.whyNot(subject).empty())
        figures.push_back(figureOf(kind, subject, progress));
    // Rows are matched as in plain SQL, which is not how records meet.
    if (isMatching || !ksqldbPart(*report))
        addMatchingFigures(query, figures, progress);
    return figures;
}

}  // namespace

StepOutcome outcomeOf(const Lesson& lesson, std::size_t step, std::size_t mostRows, const Progress& progress)
{
    const LessonStep& asked = lesson.steps.at(step);
    const std::string sql =
        asked.isExercise() ? asked.query.substr(0, endOfTables(lesson, asked.query)) + asked.answers[0] : asked.query;
    const SharedReport report = reportOnStep(lesson, sql, progress);
    const Diagnostics diagnostics = report->diagnostics();
    const Diagnostic* error = firstError(diagnostics);
    if (error && std::ranges::find(asked.claims, "errors", &Claim::aspect) == asked.claims.end())
        throw FileError(fmt::format("{}:{}", lesson.source, asked.line),
                        "this step has an error, and no claim 'errors' says that it should. " + error->message);

    StepOutcome outcome;
    for (const Diagnostic& diagnostic : diagnostics) {
        if (diagnostic.severity != Severity::Info)
            outcome.remarks << (diagnostic.severity == Severity::Error ? "Error: " : "Warning: ")
                                   + qs(diagnostic.message);
    }
    if (report->queries.empty())
        return outcome;
    const QueryReport& query = report->queries.back();
    outcome.figures = figuresOf(pictureNamed(lesson.pictureAt(step)), report, progress);
    if (const SharedGrid records = engineOutput(query))
        outcome.result = printedTable("Output records", listingOf(records, progress), mostRows);
    else if (query.result() && !error)
        outcome.result =
            printedTable(query.generatedRows ? "Result, from generated rows" : "Result", query.result(), mostRows);
    return outcome;
}

std::vector<PrintedTable> givenTables(const Lesson& lesson, std::size_t mostRows, const Progress& progress)
{
    return givenTables(*reportOnStep(lesson, lesson.steps.front().query, progress), mostRows);
}

}  // namespace joinlens
