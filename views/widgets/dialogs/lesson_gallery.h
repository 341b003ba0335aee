#pragma once

#include "views/widgets/latest_task.h"

#include <QDialog>

class QListWidget;

namespace joinlens {

/// The lessons, each with a thumbnail of its first picture.
class LessonGallery : public QDialog {
    Q_OBJECT

public:
    explicit LessonGallery(QWidget* parent);

signals:
    /// `lesson:ID`, or the path of a teacher's own lesson.
    void lessonChosen(const std::string& source);

private:
    void drawThumbnail(int row);
    void choose(const std::string& source);

    QListWidget* m_list;
    LatestTask m_drawing;
};

}  // namespace joinlens
