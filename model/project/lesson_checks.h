#pragma once

#include "model/compare/compare.h"
#include "model/project/lesson.h"

namespace joinlens {

inline constexpr std::array claimAspects{"rows",   "result", "counts",  "effective", "warnings",
                                         "errors", "key",    "outputs", "match",     "results"};

struct Grade {
    enum class Mark { Right, Wrong, Undecided };
    Mark mark = Mark::Undecided;
    std::string message;
    Comparison comparison = {};  // The learner's query is the first.
};

/// Judges the last query of the learner's script. Throws `Interrupted`.
Grade gradeAnswer(SqliteHost& engine, const LessonStep& exercise, const Request& attempt);

/// Runs every step, and lists each claim that does not hold and each exercise that cannot be solved or needs no
/// solving.
std::vector<std::string> lessonProblems(SqliteHost& engine, const Lesson& lesson);

}  // namespace joinlens
