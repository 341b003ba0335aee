#include "app/window/lesson_presenter.h"

#include "app/window/document.h"
#include "model/project/table_edits.h"
#include "views/widgets/dialogs/comparison_view.h"
#include "views/widgets/editor/sql_editor.h"
#include "views/widgets/panels/sources_panel.h"
#include "views/widgets/panels/tabbed_panel.h"
#include "views/widgets/stepped_view.h"

namespace joinlens {

LessonPresenter::LessonPresenter(const Panels& panels, Presenter& presenter, Document& document)
    : m_panels(panels), m_presenter(presenter), m_document(document)
{
    panels.lessonTabs->addButton("‹", "The step before (Alt+Left)", [this] { go(-1); });
    panels.lessonTabs->addButton("›", "The next step (Alt+Right)", [this] { go(1); });
    panels.lessonTabs->addButton("×", "Leave the lesson, and keep its script", [this] {
        m_document.leaveLesson();
        start();
    });
    connect(&document, &Document::replaced, this, &LessonPresenter::start);
    connect(&presenter, &Presenter::reportShown, this, &LessonPresenter::bringPictureToFront);
    connect(panels.editor, &QsciScintilla::textChanged, this, [this] {
        m_grading.cancel();
        if (std::exchange(m_progress.grade, {}))
            showStep();
    });
    connect(panels.lesson, &LessonPanel::predicted, this, [this](std::size_t choice) {
        m_progress.predictions[m_progress.step] = choice;
        showStep();
    });
    connect(panels.lesson, &LessonPanel::checkRequested, this, &LessonPresenter::check);
    connect(panels.lesson, &LessonPanel::answerRequested, this,
            [this] { putQuery(m_lesson->steps[m_progress.step].answers.at(0)); });
    connect(panels.lesson, &LessonPanel::evidenceRequested, this, [this] {
        openComparisonView("Where your query differs", m_panels.lesson->window())
            ->setComparison(m_progress.grade.value().comparison, {"Your query", "The answer"});
    });
    connect(panels.lesson, &LessonPanel::nextRequested, this, [this] {
        if (m_progress.step + 1 < m_lesson->steps.size())
            go(1);
        else
            emit galleryRequested();
    });
}

void LessonPresenter::start()
{
    m_lesson = m_document.lesson();
    m_progress = {};
    m_pictureDue = m_lesson != nullptr;
    m_panels.sources->setUnfolded(m_lesson != nullptr);
    emit lessonChanged();
    showStep();
}

void LessonPresenter::go(int steps)
{
    const std::size_t step = m_progress.step + steps;
    if (!m_lesson || step >= m_lesson->steps.size())
        return;
    m_progress.step = step;
    m_progress.grade.reset();
    m_pictureDue = true;
    putQuery(m_lesson->steps[step].query);
    showStep();
}

void LessonPresenter::showStep()
{
    const LessonStep* step = m_lesson ? &m_lesson->steps[m_progress.step] : nullptr;
    m_presenter.setVeiled(step && !step->choices.empty() && !m_progress.predictions.contains(m_progress.step));
    if (!step)
        return;
    m_panels.lesson->setStep(*m_lesson, m_progress);
    m_panels.lessonTabs->setCaption(m_panels.lesson,
                                    QString("%1 of %2").arg(m_progress.step + 1).arg(m_lesson->steps.size()));
}

// Only the query is replaced, so that the learner's changes to the tables stay.
void LessonPresenter::putQuery(const std::string& query)
{
    const bool untouched = !m_document.isModified();
    const SharedReport report = m_presenter.currentReport();
    const std::string script(m_panels.editor->script());
    TextEdit edit{{0, m_panels.editor->length()}, m_lesson->requestFor(query).script};
    if (report && !report->queries.empty()) {
        const SourceRange range = report->queries.back().statement->range;
        edit = {{range.begin, afterStatement(script, range)}, query + '\n'};
    }
    m_panels.editor->applyEdits({edit});
    m_panels.editor->setCursorOffset(edit.range.begin + static_cast<int>(edit.text.size() - query.size()) - 1);
    if (untouched)
        m_document.markUnmodified();
}

// Some pages appear only once the report has shown that they apply.
void LessonPresenter::bringPictureToFront()
{
    if (!m_lesson || !m_presenter.report()->evaluated || !std::exchange(m_pictureDue, false))
        return;
    const std::map<std::string, QWidget*> pages{{"tree", m_panels.tree},     {"graph", m_panels.graph},
                                                {"totals", m_panels.totals}, {"timeline", m_panels.timeline},
                                                {"model", m_panels.match},   {"matching", m_panels.matching}};
    if (const auto page = pages.find(m_lesson->steps[m_progress.step].show); page != pages.end())
        m_panels.diagramTabs->showPage(page->second);
}

void LessonPresenter::check()
{
    Request attempt = m_document.request();
    attempt.replaying = true;
    m_grading.start(
        [lesson = m_lesson, step = m_progress.step, attempt](const Progress& progress) {
            SqliteHost engine(progress);
            return gradeAnswer(engine, lesson->steps[step], attempt);
        },
        [this](const Grade& grade) {
            m_progress.grade = grade;
            showStep();
        },
        [this](const std::string& why) { emit m_presenter.message(qs(why)); });
}

}  // namespace joinlens
