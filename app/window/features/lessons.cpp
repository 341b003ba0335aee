#include "app/window/features/lessons.h"

#include "app/window/features/files.h"
#include "model/project/lesson_script.h"
#include "views/widgets/dialogs/comparison_view.h"
#include "views/widgets/dialogs/lesson_gallery.h"
#include "views/widgets/panels/notice_bar.h"

#include <QMenu>
#include <QMessageBox>
#include <QToolButton>

namespace joinlens {

LessonsFeature::LessonsFeature(const Workbench& bench, FilesFeature& files)
    : Feature(bench), m_files(files), m_panel(addPage(Area::Lesson, "step", "Lesson", new LessonPanel)),
      m_brokenFile(new NoticeBar)
{
    m_docks[Area::Lesson].addBanner(m_brokenFile);
    m_backButton = m_docks[Area::Lesson].addButton("‹", "The step before (Alt+Left)", [this] { go(-1); });
    m_onButton = m_docks[Area::Lesson].addButton("›", "The next step (Alt+Right)", [this] { go(1); });
    m_docks[Area::Lesson].addButton("×", "Leave the lesson, and keep its script", [this] {
        keepQuery();
        m_document.leaveLesson();
        start();
    });
    connect(&m_selection, &Selection::refreshed, this, &LessonsFeature::showStep);
    connect(&m_document, &Document::replaced, this, &LessonsFeature::start);
    connect(&m_selection, &Selection::reportShown, this, &LessonsFeature::bringPictureToFront);
    m_edited.setSingleShot(true);
    connect(&m_edited, &QTimer::timeout, this, &LessonsFeature::keepQuery);
    connect(&m_editor, &QsciScintilla::textChanged, this, [this] {
        if (!m_lesson)
            return;
        m_edited.start();
        m_grading.cancel();
        if (const LessonPanel::Check outdated = std::exchange(m_check, {}); outdated.grade || outdated.isRunning)
            showStep();
    });
    connect(&m_watcher, &LessonWatcher::reloaded, this, &LessonsFeature::reload);
    connect(&m_watcher, &LessonWatcher::broke, this, [this](const QString& problem) {
        m_brokenFile->say("This is the lesson as it was, since its file cannot be read now. "
                          + breakable(problem.toStdString()));
    });
    connectPanel();
}

void LessonsFeature::connectPanel()
{
    connect(m_panel, &LessonPanel::predicted, this, [this](std::size_t choice) {
        done().choice = choice;
        showStep();
    });
    connect(m_panel, &LessonPanel::hintRequested, this, [this] {
        ++done().hints;
        showStep();
    });
    connect(m_panel, &LessonPanel::checkRequested, this, &LessonsFeature::check);
    connect(m_panel, &LessonPanel::answerRequested, this, [this] {
        putScript(shownTables(), step().query.substr(0, endOfTables(*m_lesson, step().query)) + step().answers.at(0));
        say("Undo brings back your own query.");
    });
    connect(m_panel, &LessonPanel::resetRequested, this, [this] { putScript(shownTables(), step().query); });
    connect(m_panel, &LessonPanel::evidenceRequested, this, [this] {
        openComparisonView("Your query against the answer", &m_window)
            ->setComparison(m_check.grade.value().comparison, {"Your query", "The answer"});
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
    m_checkAction = newAction("&Check my query", {Qt::CTRL | Qt::Key_Return}, [this] { check(); });
    m_stepActions = {
        newAction("&Next step", {Qt::ALT | Qt::Key_Right}, [this] { go(1); }),
        newAction("&Previous step", {Qt::ALT | Qt::Key_Left}, [this] { go(-1); }),
        m_checkAction,
        newAction("&Start the lesson over", {}, [this] { startOver(); }),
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
    keepQuery();
    auto* gallery = new LessonGallery(&m_window);
    connect(gallery, &LessonGallery::lessonChosen, this, [this](const std::string& source) {
        forgoSavingIfRemembered();
        m_files.open(source);
    });
    gallery->open();
}

void LessonsFeature::start()
{
    m_edited.stop();
    m_lesson = m_document.lesson();
    m_watcher.watch(m_lesson.get());
    m_brokenFile->hide();
    m_docks.setNeed(&Docks::Needs::lesson, m_lesson != nullptr);
    for (QAction* action : std::as_const(m_stepActions))
        action->setEnabled(m_lesson != nullptr);
    emit lessonChanged();
    if (!m_lesson) {
        m_grading.cancel();
        setSecrecy(Secrecy::None);
        return;
    }
    m_progress = rememberedProgress(*m_lesson);
    // With no history, Undo cannot bring back the first step's query in place of the learner's.
    m_editor.load(m_lesson->contentFor(done().query.value_or(step().query)).script);
    enterStep(m_lesson->options.script);
    // Said before the window shows, it would be written over.
    if (m_progress.isBegun())
        QTimer::singleShot(0, this, [this] { say("This is where you left off. The Learn menu can start it over."); });
}

void LessonsFeature::startOver()
{
    keepQuery();
    const bool hasOwnWork = std::ranges::any_of(m_progress.steps, [](const auto& at) { return at.query.has_value(); });
    if (hasOwnWork
        && QMessageBox::question(&m_window, "Start over", "Forget your queries and predictions in this lesson?")
               != QMessageBox::Yes)
        return;
    m_progress = progressFromJson(*m_lesson, {});
    enterStep(m_lesson->options.script);
}

// All of it can be undone, since the learner may have changed the tables too.
void LessonsFeature::reload(const std::shared_ptr<const Lesson>& lesson)
{
    keepQuery();
    const bool sameTables = lesson->options.script == m_lesson->options.script;
    const std::string tables = sameTables ? shownTables() : lesson->options.script;
    const std::shared_ptr<const Lesson> before = std::exchange(m_lesson, lesson);
    m_progress = progressFromJson(*lesson, progressJson(*before, m_progress));
    m_editor.beginUndoAction();
    if (lesson->options != before->options) {
        m_document.change([&lesson](DocumentContent& content) {
            content.dialect = lesson->options.dialect;
            content.writtenModels = lesson->options.writtenModels;
            content.settings = lesson->options.settings;
        });
    }
    enterStep(tables);
    m_editor.endUndoAction();
    m_brokenFile->hide();
    emit lessonChanged();
    say("Reloaded " + qs(fileName(lesson->source)) + ".");
}

void LessonsFeature::go(int steps)
{
    if (!m_lesson || m_progress.step + steps >= m_lesson->steps.size())
        return;
    keepQuery();
    const std::string tables = shownTables();
    m_progress.step += steps;
    enterStep(tables);
}

void LessonsFeature::enterStep(const std::string& tables)
{
    m_grading.cancel();
    m_check = {};
    m_pictureDue = true;
    putScript(tables, done().query.value_or(step().query));
    showStep();
    forgoSavingIfRemembered();
}

void LessonsFeature::showStep()
{
    if (!m_lesson)
        return;
    if (!step().choices.empty() && !done().choice)
        setSecrecy(Secrecy::Prediction);
    else
        setSecrecy(step().isExercise() && !done().solved ? Secrecy::Exercise : Secrecy::None);
    m_checkAction->setEnabled(step().isExercise());
    m_backButton->setEnabled(m_progress.step > 0);
    m_onButton->setEnabled(m_progress.step + 1 < m_lesson->steps.size());
    m_panel->setStep(*m_lesson, m_progress, m_check);
    m_docks[Area::Lesson].setCaption(m_panel, QString("%1 of %2").arg(m_progress.step + 1).arg(m_lesson->steps.size()));
    rememberProgress(*m_lesson, m_progress);
}

// The docks go away, and are covered too, since the View menu brings them back.
void LessonsFeature::setSecrecy(Secrecy secrecy)
{
    const QString veil = secrecy == Secrecy::Prediction ? "Hidden until you predict." : "";
    for (const Area area : {Area::Diagram, Area::Detail, Area::Result, Area::Models})
        m_docks[area].setVeil(veil);
    m_docks[Area::Explanation].setVeil(secrecy == Secrecy::Exercise ? "Hidden until you solve the exercise." : veil);
    m_selection.setSecrecy(secrecy);
    m_docks.setSecrecy(secrecy);
}

std::size_t LessonsFeature::queryStart() const
{
    const std::string script(m_editor.script());
    const std::size_t end = endOfTables(*m_lesson, script);
    if (!script.starts_with(m_tablesPut))
        return end;
    // A step's query may start by filling a table, and the tables may end in a comment.
    return endOfTables(*m_lesson, step().query) > 0 ? m_tablesPut.size() : std::max(end, m_tablesPut.size());
}

std::string LessonsFeature::shownTables() const
{
    return std::string(trimmed(m_editor.script().substr(0, queryStart())));
}

void LessonsFeature::putScript(const std::string& tables, const std::string& query)
{
    m_tablesPut = tables;
    const std::string script = tables + (tables.empty() ? "" : "\n\n") + query + '\n';
    const int same = m_editor.script().starts_with(tables) ? static_cast<int>(tables.size()) : 0;
    if (script != m_editor.script())
        m_editor.applyEdits({{{same, m_editor.length()}, script.substr(same)}});
    m_editor.setCursorOffset(static_cast<int>(script.size() - query.size() - 1 + endOfTables(*m_lesson, query)));
}

void LessonsFeature::keepQuery()
{
    m_edited.stop();
    if (!m_lesson)
        return;
    const std::string query(trimmed(m_editor.script().substr(queryStart())));
    const bool wasOwn = done().query.has_value();
    done().query = query == step().query || query.empty() ? std::nullopt : std::optional(query);
    if (wasOwn != done().query.has_value())
        showStep();
    else
        rememberProgress(*m_lesson, m_progress);
}

// An exercise's answer is remembered, so only other changes need a file.
void LessonsFeature::forgoSavingIfRemembered()
{
    if (m_lesson && m_document.path().empty() && m_document.pins().empty()
        && m_document.options().writtenModels == m_lesson->options.writtenModels
        && (step().isExercise() || !done().query) && shownTables() == m_lesson->options.script)
        m_document.markUnmodified();
}

// Some pages appear only once the report has shown that they apply.
void LessonsFeature::bringPictureToFront()
{
    if (!m_lesson || !m_selection.report()->evaluated || !std::exchange(m_pictureDue, false))
        return;
    if (const PictureKind* kind = pictureNamed(m_lesson->pictureAt(m_progress.step)))
        m_docks.showPicture(*kind);
}

void LessonsFeature::check()
{
    static constexpr GradingLimits limits{.seconds = 60};
    keepQuery();
    const auto finish = [this](const Grade& grade) {
        m_check = {.grade = grade};
        done().checked = true;
        done().solved = done().solved || grade.mark == Grade::Mark::Right;
        showStep();
    };
    m_grading.start(
        [lesson = m_lesson, index = m_progress.step, script = std::string(m_editor.script())](
            const Progress& progress) { return gradeAnswer(*lesson, lesson->steps[index], script, limits, progress); },
        finish,
        [finish](const std::string& why) {
            finish({Grade::Mark::Error, why});
        });
    m_check = {.isRunning = true};
    showStep();
}

}  // namespace joinlens
