#include "app/window/lesson_watcher.h"

#include "model/base/files.h"
#include "model/base/json.h"

#include <QFileInfo>

namespace joinlens {

LessonWatcher::LessonWatcher()
{
    // An editor saves in several steps, often by putting another file in its place.
    m_settling.setSingleShot(true);
    m_settling.setInterval(250);
    const auto settle = [this] {
        if (!m_settling.isActive())
            m_settling.start();
    };
    connect(&m_files, &QFileSystemWatcher::fileChanged, this, settle);
    connect(&m_files, &QFileSystemWatcher::directoryChanged, this, settle);
    connect(&m_settling, &QTimer::timeout, this, &LessonWatcher::reload);
}

void LessonWatcher::watch(const Lesson* lesson)
{
    m_settling.stop();
    m_path = lesson && !lesson->source.starts_with(lessonPrefix) ? lesson->source : "";
    m_stamp = fileStamp(m_path);
    followPath();
}

void LessonWatcher::followPath()
{
    if (const QStringList watched = m_files.files() + m_files.directories(); !watched.isEmpty())
        m_files.removePaths(watched);
    if (m_path.empty())
        return;
    const QFileInfo file(qs(m_path));
    for (const QString& path : {file.absoluteFilePath(), file.absolutePath()}) {
        if (QFileInfo::exists(path))
            m_files.addPath(path);
    }
}

void LessonWatcher::reload()
{
    followPath();
    if (const std::string stamp = fileStamp(m_path); std::exchange(m_stamp, stamp) == stamp)
        return;
    try {
        emit reloaded(openLesson(m_path));
    } catch (const FileError& error) {
        emit broke(error.what());
    }
}

}  // namespace joinlens
