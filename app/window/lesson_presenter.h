#pragma once

#include "app/window/presenter.h"
#include "views/widgets/panels/lesson_panel.h"

namespace joinlens {

class Document;

/// Takes the learner through the document's lesson, if it has one.
class LessonPresenter : public QObject {
    Q_OBJECT

public:
    LessonPresenter(const Panels& panels, Presenter& presenter, Document& document);

    void go(int steps);
    void showStep();

signals:
    void galleryRequested();
    /// A lesson was opened or left.
    void lessonChanged();

private:
    void start();
    void putQuery(const std::string& query);
    void bringPictureToFront();
    void check();

    const Panels& m_panels;
    Presenter& m_presenter;
    Document& m_document;
    std::shared_ptr<const Lesson> m_lesson;
    LessonProgress m_progress;
    bool m_pictureDue = false;
    LatestTask m_grading;
};

}  // namespace joinlens
