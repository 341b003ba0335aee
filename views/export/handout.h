// A whole lesson for those who do not have JoinLens. These run its queries, and throw `FileError` and `Interrupted`.

#pragma once

#include "model/project/export_choices.h"
#include "model/project/lesson.h"

#include <QByteArray>

namespace joinlens {

/// One HTML page that needs no other file.
QByteArray handoutPage(const Lesson& lesson, const Progress& progress);
/// A PDF: the questions, and from a new page on the answers.
QByteArray worksheet(const Lesson& lesson, const Paper& paper, const Progress& progress);
/// One or the other, by the path's ending.
void writeHandout(const Lesson& lesson, const std::string& path, const Paper& paper, const Progress& progress);

}  // namespace joinlens
