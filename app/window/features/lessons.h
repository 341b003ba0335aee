#pragma once

#include "app/window/feature.h"
#include "app/window/lesson_watcher.h"
#include "views/widgets/latest_task.h"
#include "views/widgets/panels/lesson_panel.h"

#include <QTimer>

class QMenu;

namespace joinlens {

class FilesFeature;
class NoticeBar;

/// Takes the learner through the document's lesson, if it has one.
class LessonsFeature : public Feature {
    Q_OBJECT

public:
    LessonsFeature(const Workbench& bench, FilesFeature& files);

    /// The first opens the gallery.
    Actions lessonActions();
    QMenu* exampleMenu();
    /// As its file now has it. Null if none is open.
    const std::shared_ptr<const Lesson>& lesson() const { return m_lesson; }

signals:
    void lessonChanged();

private:
    const LessonStep& step() const { return m_lesson->steps[m_progress.step]; }
    StepProgress& done() { return m_progress.steps[m_progress.step]; }

    void connectPanel();
    void showGallery();
    void start();
    void startOver();
    void reload(const std::shared_ptr<const Lesson>& lesson);
    void go(int steps);
    void enterStep(const std::string& tables);
    void showStep();
    void setSecrecy(Secrecy secrecy);
    /// The offset in the editor at which the tables end.
    std::size_t queryStart() const;
    /// With the learner's changes.
    std::string shownTables() const;
    void putScript(const std::string& tables, const std::string& query);
    void keepQuery();
    void forgoSavingIfRemembered();
    void bringPictureToFront();
    void check();

    FilesFeature& m_files;
    LessonPanel* m_panel;
    NoticeBar* m_brokenFile;
    Actions m_stepActions;
    QToolButton* m_backButton = nullptr;
    QToolButton* m_onButton = nullptr;
    QAction* m_checkAction = nullptr;
    std::shared_ptr<const Lesson> m_lesson;
    LessonProgress m_progress;
    LessonPanel::Check m_check;
    std::string m_tablesPut;
    bool m_pictureDue = false;
    QTimer m_edited;  // Runs out at once, unless the edit turns out to be that of opening another document.
    LessonWatcher m_watcher;
    LatestTask m_grading;
};

}  // namespace joinlens
