#pragma once

#include "model/project/lesson.h"

#include <QFileSystemWatcher>
#include <QTimer>

namespace joinlens {

/// Reads a lesson's file again whenever its text changes.
class LessonWatcher : public QObject {
    Q_OBJECT

public:
    LessonWatcher();

    /// Null, or one that comes with JoinLens, ends the watch.
    void watch(const Lesson* lesson);

signals:
    void reloaded(const std::shared_ptr<const joinlens::Lesson>& lesson);
    void broke(const QString& problem);

private:
    void followPath();
    void reload();

    QFileSystemWatcher m_files;
    QTimer m_settling;
    std::string m_path;
    std::string m_stamp;
};

}  // namespace joinlens
