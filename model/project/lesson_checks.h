#pragma once

#include "model/compare/compare.h"
#include "model/project/lesson.h"

namespace joinlens {

struct Grade {
    enum class Mark { Right, Wrong, Undecided };
    Mark mark = Mark::Undecided;
    std::string message;
    Comparison comparison = {};  // The learner's query is the first.
};

/// Judges the last query of the learner's script. Throws `Interrupted`.
Grade gradeAnswer(const LessonStep& exercise, DocumentContent attempt, const Progress& progress);

/// Runs every step, and lists each claim that does not hold and each exercise that cannot be solved or needs no
/// solving.
std::vector<std::string> lessonProblems(const Lesson& lesson, const Progress& progress);

}  // namespace joinlens
