#pragma once

#include "model/project/lesson.h"

#include <QByteArray>

namespace joinlens {

struct StepProgress {
    std::optional<std::size_t> choice = {};
    std::optional<std::string> query = {};  // The learner's, if it is not the step's own.
    std::size_t hints = 0;                  // How many are shown.
    bool checked = false;
    bool solved = false;

    bool operator==(const StepProgress&) const = default;
};

/// Where the learner is in a lesson, and what they have done in each step.
struct LessonProgress {
    std::size_t step = 0;
    std::vector<StepProgress> steps;

    bool isBegun() const;
    bool hasEveryPrediction(const Lesson& lesson) const;
    bool isComplete(const Lesson& lesson) const;
};

QByteArray progressJson(const Lesson& lesson, const LessonProgress& progress);
/// The lesson may have been edited since. Answers stay with their exercises, and what no longer holds is forgotten.
/// Anything unreadable is a fresh start.
LessonProgress progressFromJson(const Lesson& lesson, const QByteArray& json);

/// From the user's settings, and into them.
LessonProgress rememberedProgress(const Lesson& lesson);
void rememberProgress(const Lesson& lesson, const LessonProgress& progress);

}  // namespace joinlens
