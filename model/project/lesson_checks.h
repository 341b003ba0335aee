#pragma once

#include "model/compare/compare.h"
#include "model/project/lesson.h"

namespace joinlens {

struct Grade {
    enum class Mark { Right, Wrong, Unproved, Error };
    Mark mark = Mark::Unproved;
    std::string reason;
    Comparison comparison = {};  // The learner's query is the first.
};

std::string_view markName(Grade::Mark mark);

struct GradingLimits {
    std::optional<double> seconds = {};  // For running the query, and again for comparing it.
    std::optional<std::size_t> bytes = {};
};

/// Judges the last query of the learner's script on the lesson's tables, whatever the script does to them.
/// Throws `Interrupted`.
Grade gradeAnswer(const Lesson& lesson, const LessonStep& exercise, const std::string& script, GradingLimits limits,
                  const Progress& progress);

/// Runs every step, and lists each claim that does not hold and each exercise that cannot be solved or needs no
/// solving.
std::vector<std::string> lessonProblems(const Lesson& lesson, const Progress& progress);

}  // namespace joinlens
