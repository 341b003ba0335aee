#pragma once

#include "model/project/lesson_checks.h"
#include "model/project/lesson_progress.h"
#include "views/widgets/panels/cards.h"

namespace joinlens {

Tone markTone(Grade::Mark mark);

/// One step of a lesson: its text, and its prediction or its exercise.
class LessonPanel : public CardList {
    Q_OBJECT

public:
    /// Of the query as it now stands.
    struct Check {
        bool isRunning = false;
        std::optional<Grade> grade = {};
    };

    void setStep(const Lesson& lesson, const LessonProgress& progress, const Check& check);

signals:
    void predicted(std::size_t choice);
    void hintRequested();
    void checkRequested();
    void evidenceRequested();
    void answerRequested();
    void resetRequested();
    void nextRequested();

private:
    void addPrediction(const LessonStep& step, std::optional<std::size_t> chosen);
    void addExercise(const StepProgress& done, const Check& check);
    void addHints(const LessonStep& step, std::size_t shown);
    void addLinks(const LessonStep& step, const StepProgress& done, bool isOpen);

    std::size_t m_step = 0;
};

}  // namespace joinlens
