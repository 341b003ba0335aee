#pragma once

#include "model/project/lesson_checks.h"
#include "views/widgets/panels/cards.h"

namespace joinlens {

/// Where the learner is in a lesson.
struct LessonProgress {
    std::size_t step = 0;
    std::map<std::size_t, std::size_t> predictions;  // For each step that has one, the choice that was made.
    std::optional<Grade> grade;
};

/// One step of a lesson: its text, and its prediction or its exercise.
class LessonPanel : public CardList {
    Q_OBJECT

public:
    void setStep(const Lesson& lesson, const LessonProgress& progress);

signals:
    void predicted(std::size_t choice);
    void checkRequested();
    void evidenceRequested();
    void answerRequested();
    void nextRequested();

private:
    void addPrediction(const LessonStep& step, std::optional<std::size_t> chosen);
    void addExercise(const std::optional<Grade>& grade);
};

}  // namespace joinlens
