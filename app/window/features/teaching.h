#pragma once

#include "app/window/feature.h"
#include "views/widgets/latest_task.h"

namespace joinlens {

class LessonsFeature;

/// What a teacher does with the open lesson: hands it out, and marks the answers.
class TeachingFeature : public Feature {
public:
    TeachingFeature(const Workbench& bench, const LessonsFeature& lessons) : Feature(bench), m_lessons(lessons) {}

    Actions teachingActions();
    /// A web page or a worksheet, by the path's ending.
    void saveHandout(const QString& path);
    void markFolder(const QString& folder);

private:
    void chooseHandout(const QString& title, const QString& suffix);
    void chooseFolder();

    const LessonsFeature& m_lessons;
    std::map<QString, LatestTask> m_saving;  // By path, so that one file does not cancel another.
};

}  // namespace joinlens
