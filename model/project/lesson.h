#pragma once

#include "model/session/document_content.h"

namespace joinlens {

/// Something that the text says about a query, in a form that can be checked.
struct Claim {
    std::string aspect;
    std::string value;
    int line = 0;
};

struct Choice {
    std::string text;
    bool right = false;
};

struct LessonStep {
    std::string text;
    std::string query;
    std::string show;  // The picture to bring to the front.
    std::string question;
    std::vector<Choice> choices;
    std::string reveal;
    std::vector<std::string> hints;
    std::string tryOut;                // Something to do in the window, which handouts leave out.
    std::vector<Claim> claims;         // Of an exercise: what a right answer must also meet.
    std::vector<std::string> answers;  // Only an exercise has any.
    int line = 0;

    bool isExercise() const { return !answers.empty(); }
};

/// See docs/lessons.md for the file, and markup.h for its prose.
struct Lesson {
    std::string source;  // A path, or `lesson:ID`.
    std::string id;
    std::string title;
    std::string group;
    std::string summary;
    DocumentContent options;  // Its script declares and fills the tables.
    std::vector<LessonStep> steps;

    DocumentContent contentFor(const std::string& query) const;
    std::vector<const LessonStep*> exercises() const;
    /// The one that the step shows, or else the last step before it that shows any.
    std::string_view pictureAt(std::size_t step) const;
};

constexpr std::string_view lessonPrefix = "lesson:";

/// Throws `FileError`, with the line.
Lesson parseLesson(std::string_view text, const std::string& path);
/// Those that come with JoinLens, in the order of the course.
const std::vector<std::shared_ptr<const Lesson>>& lessons();
/// A path or `lesson:ID`. Throws `FileError`.
std::shared_ptr<const Lesson> openLesson(const std::string& source);

}  // namespace joinlens
