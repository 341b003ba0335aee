#pragma once

#include "app/window/feature.h"
#include "views/widgets/latest_task.h"
#include "views/widgets/panels/lesson_panel.h"

class QMenu;

namespace joinlens {

class FilesFeature;

/// Takes the learner through the document's lesson, if it has one.
class LessonsFeature : public Feature {

public:
    LessonsFeature(const Workbench& bench, FilesFeature& files);

    /// The first opens the gallery.
    Actions lessonActions();
    QMenu* exampleMenu();

private:
    void showGallery();
    void go(int steps);
    void showStep();
    void setVeiled(bool veiled);
    void start();
    void putQuery(const std::string& query);
    void bringPictureToFront();
    void check();

    FilesFeature& m_files;
    LessonPanel* m_panel;
    Actions m_stepActions;
    std::shared_ptr<const Lesson> m_lesson;
    LessonProgress m_progress;
    bool m_pictureDue = false;
    LatestTask m_grading;
};

}  // namespace joinlens
