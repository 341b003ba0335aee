// What a lesson's queries do, for the handout and the worksheet alike.

#pragma once

#include "model/project/lesson.h"
#include "views/pictures/tables_picture.h"

namespace joinlens {

struct StepFigure {
    struct Frame {
        Picture picture;
        QString narration = {};
    };
    QString title;
    std::vector<Frame> frames;  // The last is the whole.
};

struct StepOutcome {
    std::vector<StepFigure> figures;  // The first is the one that the step shows.
    std::optional<PrintedTable> result;
    QStringList remarks;  // Its errors and warnings.
};

/// Of the step's query, or of an exercise's first answer. Throws `FileError` if that has an error which the step
/// does not claim.
StepOutcome outcomeOf(const Lesson& lesson, std::size_t step, std::size_t mostRows, const Progress& progress);
std::vector<PrintedTable> givenTables(const Lesson& lesson, std::size_t mostRows, const Progress& progress);

}  // namespace joinlens
