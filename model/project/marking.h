// A class's answers to one exercise.

#pragma once

#include "model/project/lesson_checks.h"

namespace joinlens {

constexpr double usualMarkingSeconds = 10;

struct AnswerFiles {
    std::vector<std::string> scripts;
    std::vector<std::string> skipped;  // The other files of the folders, since one may be a student's answer.
};

/// A folder's scripts and workspaces at any depth, and any file that is named itself. Throws `FileError`.
AnswerFiles answerFilesAt(const std::vector<std::string>& paths);

/// `number` counts from 1. Throws `FileError` if there is no such exercise, or if its own answer is not accepted.
const LessonStep& exerciseToMark(const Lesson& lesson, std::size_t number, const Progress& progress);

struct MarkedAnswer {
    std::string path;
    std::string script;
    Grade grade;
};

/// A file that cannot be read is marked as an error. Throws `Interrupted`.
MarkedAnswer markFile(const Lesson& lesson, const LessonStep& exercise, const std::string& path,
                      const Encoding& otherwise, GradingLimits limits, const Progress& progress);

/// "3 right · 1 wrong"
std::string tallyOf(const std::vector<MarkedAnswer>& marks);
std::string marksText(const std::vector<MarkedAnswer>& marks);
std::string marksJson(const std::vector<MarkedAnswer>& marks, const std::vector<std::string>& skipped);
std::string marksCsv(const std::vector<MarkedAnswer>& marks, bool guardFormulas);

}  // namespace joinlens
