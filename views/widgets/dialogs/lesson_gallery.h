#pragma once

#include <QDialog>

#include <string>

class QListWidget;

namespace joinlens {

/// The lessons, each with the query that it asks about and how far the learner has come.
class LessonGallery : public QDialog {
    Q_OBJECT

public:
    explicit LessonGallery(QWidget* parent);

signals:
    /// `lesson:ID`, or the path of a teacher's own lesson.
    void lessonChosen(const std::string& source);

private:
    void choose(const std::string& source);

    QListWidget* m_list;
};

}  // namespace joinlens
