#include "app/window/features/lessons.h"

#include "app/window/features/files.h"
#include "views/widgets/dialogs/comparison_view.h"
#include "views/widgets/dialogs/lesson_gallery.h"

#include <QMenu>

namespace joinlens {

LessonsFeature::LessonsFeature(const Workbench& bench, FilesFeature& files)
    : Feature(bench), m_files(files), m_panel(addPage(Area::Lesson, "step", "Lesson", new LessonPanel))
{
    connect(&m_selection, &Selection::refreshed, this, &LessonsFeature::showStep);
    m_docks[Area::Lesson].addButton("‹", "The step before (Alt+Left)", [this] { go(-1); });
    m_docks[Area::Lesson].addButton("›", "The next step (Alt+Right)", [this] { go(1); });
    m_docks[Area::Lesson].addButton("×", "Leave the lesson, and keep its script", [this] {
        m_document.leaveLesson();
        start();
    });
    connect(&m_document, &Document::replaced, this, &LessonsFeature::start);
    connect(&m_selection, &Selection::reportShown, this, &LessonsFeature::bringPictureToFront);
    connect(&m_editor, &QsciScintilla::textChanged, this, [this] {
        m_grading.cancel();
        if (std::exchange(m_progress.grade, {}))
            showStep();
    });
    connect(m_panel, &LessonPanel::predicted, this, [this](std::size_t choice) {
        m_progress.predictions[m_progress.step] = choice;
        showStep();
    });
    connect(m_panel, &LessonPanel::checkRequested, this, &LessonsFeature::check);
    connect(m_panel, &LessonPanel::answerRequested, this,
            [this] { putQuery(m_lesson->steps[m_progress.step].answers.at(0)); });
    connect(m_panel, &LessonPanel::evidenceRequested, this, [this] {
        openComparisonView("Where your query differs", &m_window)
            ->setComparison(m_progress.grade.value().comparison, {"Your query", "The answer"});
    });
    connect(m_panel, &LessonPanel::nextRequested, this, [this] {
        if (m_progress.step + 1 < m_lesson->steps.size())
            go(1);
        else
            showGallery();
    });
}

Actions LessonsFeature::lessonActions()
{
    m_stepActions = {
        newAction("&Next step", {Qt::ALT | Qt::Key_Right}, [this] { go(1); }),
        newAction("&Previous step", {Qt::ALT | Qt::Key_Left}, [this] { go(-1); }),
    };
    return Actions{newAction("&Lessons…", {Qt::CTRL | Qt::Key_L}, [this] { showGallery(); })} + m_stepActions;
}

QMenu* LessonsFeature::exampleMenu()
{
    auto* menu = new QMenu("E&xamples", &m_window);
    std::string group;
    for (const Example& example : examples()) {
        if (std::exchange(group, example.group) != example.group)
            menu->addSection(qs(example.group));
        menu->addAction(qs(example.title), this, [this, id = example.id] { m_files.open("example:" + id); });
    }
    return menu;
}

void LessonsFeature::showGallery()
{
    auto* gallery = new LessonGallery(&m_window);
    connect(gallery, &LessonGallery::lessonChosen, &m_files, &FilesFeature::open);
    gallery->open();
}

// Covers all that would give a prediction away.
void LessonsFeature::setVeiled(bool veiled)
{
    m_docks[Area::Diagram].setVeil(veiled ? "Read the query and the tables, and make your prediction in the lesson."
                                          : "");
    for (const Area area : {Area::Explanation, Area::Detail, Area::Result, Area::Models})
        m_docks[area].setVeil(veiled ? "Hidden until you predict." : "");
    m_selection.setVeiled(veiled);
}

void LessonsFeature::start()
{
    m_lesson = m_document.lesson();
    m_progress = {};
    m_pictureDue = m_lesson != nullptr;
    m_docks.setNeed(&Docks::Needs::lesson, m_lesson != nullptr);
    for (QAction* action : std::as_const(m_stepActions))
        action->setEnabled(m_lesson != nullptr);
    showStep();
}

void LessonsFeature::go(int steps)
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

void LessonsFeature::showStep()
{
    const LessonStep* step = m_lesson ? &m_lesson->steps[m_progress.step] : nullptr;
    setVeiled(step && !step->choices.empty() && !m_progress.predictions.contains(m_progress.step));
    if (!step)
        return;
    m_panel->setStep(*m_lesson, m_progress);
    m_docks[Area::Lesson].setCaption(m_panel, QString("%1 of %2").arg(m_progress.step + 1).arg(m_lesson->steps.size()));
}

// Only the query is replaced, so that the learner's changes to the tables stay.
void LessonsFeature::putQuery(const std::string& query)
{
    const bool untouched = !m_document.isModified();
    const SharedReport report = m_selection.currentReport();
    const std::string script(m_editor.script());
    TextEdit edit{{0, m_editor.length()}, m_lesson->contentFor(query).script};
    if (report && !report->queries.empty()) {
        const SourceRange range = report->queries.back().statement->range;
        edit = {{range.begin, afterStatement(script, range)}, query + '\n'};
    }
    m_editor.applyEdits({edit});
    m_editor.setCursorOffset(edit.range.begin + static_cast<int>(edit.text.size() - query.size()) - 1);
    if (untouched)
        m_document.markUnmodified();
}

// Some pages appear only once the report has shown that they apply.
void LessonsFeature::bringPictureToFront()
{
    if (!m_lesson || !m_selection.report()->evaluated || !std::exchange(m_pictureDue, false))
        return;
    if (const PictureKind* kind = pictureNamed(m_lesson->steps[m_progress.step].show))
        m_docks.showPicture(*kind);
}

void LessonsFeature::check()
{
    m_grading.start([lesson = m_lesson, step = m_progress.step, attempt = m_document.content()](
                        const Progress& progress) { return gradeAnswer(lesson->steps[step], attempt, progress); },
                    [this](const Grade& grade) {
                        m_progress.grade = grade;
                        showStep();
                    },
                    [this](const std::string& why) { say(qs(why)); });
}

}  // namespace joinlens
