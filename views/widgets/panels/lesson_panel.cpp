#include "views/widgets/panels/lesson_panel.h"

#include <QBoxLayout>
#include <QPushButton>

namespace joinlens {

using theme::TextStyle;

void LessonPanel::setStep(const Lesson& lesson, const LessonProgress& progress)
{
    const LessonStep& step = lesson.steps.at(progress.step);
    const auto made = progress.predictions.find(progress.step);
    rebuild([&] {
        QBoxLayout* card = addCard();
        addHeading(card, step.isExercise() ? pillLabel("exercise", Tone::Info) : nullptr, qs(lesson.title), {});
        for (const QString& paragraph : qs(step.text).split('\n'))
            card->addWidget(new TextLine(paragraph));
        if (!step.choices.empty())
            addPrediction(step, made == progress.predictions.end() ? std::nullopt : std::optional(made->second));
        if (step.isExercise())
            addExercise(progress.grade);
        const bool solved = progress.grade && progress.grade->mark != Grade::Mark::Wrong;
        if (step.isExercise() ? solved : step.choices.empty() || made != progress.predictions.end()) {
            QPushButton* next =
                addButton(addCard(), progress.step + 1 < lesson.steps.size() ? "Next step" : "Choose another lesson");
            next->setObjectName("primary");
            connect(next, &QPushButton::clicked, this, &LessonPanel::nextRequested);
        }
    });
}

void LessonPanel::addPrediction(const LessonStep& step, std::optional<std::size_t> chosen)
{
    const bool right = chosen && step.choices[*chosen].right;
    const Tone verdict = right ? Tone::Good : Tone::Warning;
    QBoxLayout* card = addCard(chosen ? verdict : Tone::Info, true);
    addHeading(card, nullptr, qs(step.question), {});
    for (std::size_t i = 0; !chosen && i < step.choices.size(); ++i)
        connect(addButton(card, qs(step.choices[i].text)), &QPushButton::clicked, this,
                [this, i] { emit predicted(i); });
    if (!chosen)
        return;
    card->addWidget(new TextLine((right ? "✓ " : "✗ You said: ") + qs(step.choices[*chosen].text), TextStyle::Bold,
                                 theme::colorsOf(verdict).text));
    if (!right)
        card->addWidget(new TextLine("✓ " + qs(std::ranges::find(step.choices, true, &Choice::right)->text),
                                     TextStyle::Bold, theme::colorsOf(Tone::Good).text));
    card->addWidget(new TextLine(qs(step.reveal)));
}

void LessonPanel::addExercise(const std::optional<Grade>& grade)
{
    const bool solved = grade && grade->mark == Grade::Mark::Right;
    const Tone verdict = solved ? Tone::Good : Tone::Warning;
    QBoxLayout* card = addCard(!grade || grade->mark == Grade::Mark::Undecided ? Tone::Info : verdict, true);
    card->addWidget(new TextLine(grade ? qs(grade->message) : "Edit the query, and then check it."));
    if (grade && grade->comparison.counterexample)
        connect(addButton(card, "Show that database"), &QPushButton::clicked, this, &LessonPanel::evidenceRequested);
    if (!solved)
        connect(addButton(card, "Check my query"), &QPushButton::clicked, this, &LessonPanel::checkRequested);
    if (grade && !solved)
        connect(addButton(card, "Show an answer"), &QPushButton::clicked, this, &LessonPanel::answerRequested);
}

}  // namespace joinlens
