#include "views/widgets/panels/lesson_panel.h"

#include "model/project/markup.h"

#include <QBoxLayout>
#include <QPushButton>
#include <QScrollBar>

namespace joinlens {

using theme::TextStyle;

namespace {

void addProse(QBoxLayout* card, const std::string& prose, TextStyle style = TextStyle::Body, QColor color = theme::ink)
{
    const QString code = QString(R"(<span style="font-family: '%1'; background: %2">)")
                             .arg(theme::fontFamilies(true).join("', '"), theme::shown(theme::chrome).name());
    for (const QString& paragraph : qs(prose).split('\n', Qt::SkipEmptyParts)) {
        const bool isItem = paragraph.startsWith("- ");
        QString html = qs(inlineHtml(paragraph.mid(isItem ? 2 : 0).toStdString()));
        html.replace("<code>", code).replace("</code>", "</span>");
        auto* line =
            new TextLine(isItem ? "<table><tr><td>•&nbsp;</td><td>" + html + "</td></tr></table>" : html, style, color);
        line->setTextFormat(Qt::RichText);
        card->addWidget(line);
    }
}

QString verdictOn(const Grade& grade)
{
    switch (grade.mark) {
    case Grade::Mark::Right: return "Right. " + qs(grade.reason);
    case Grade::Mark::Wrong: return "Not yet. " + qs(grade.reason);
    case Grade::Mark::Unproved: return "It may well be right. " + qs(grade.reason);
    case Grade::Mark::Error: break;
    }
    return "It does not run. " + qs(grade.reason);
}

}  // namespace

Tone markTone(Grade::Mark mark)
{
    switch (mark) {
    case Grade::Mark::Right: return Tone::Good;
    case Grade::Mark::Wrong: return Tone::Warning;
    case Grade::Mark::Unproved: return Tone::Info;
    case Grade::Mark::Error: break;
    }
    return Tone::Bad;
}

void LessonPanel::setStep(const Lesson& lesson, const LessonProgress& progress, const Check& check)
{
    const LessonStep& step = lesson.steps.at(progress.step);
    const StepProgress& done = progress.steps.at(progress.step);
    const bool isPredicting = !step.choices.empty() && !done.choice;
    const bool isOpen = isPredicting || (step.isExercise() && !done.solved);
    if (std::exchange(m_step, progress.step) != progress.step)
        verticalScrollBar()->setValue(0);
    rebuild([&] {
        QBoxLayout* card = addCard();
        QLabel* pill = done.solved ? pillLabel("solved", Tone::Good) : nullptr;
        addHeading(card, step.isExercise() && !pill ? pillLabel("exercise", Tone::Info) : pill, qs(lesson.title), {});
        addProse(card, step.text);
        if (!step.choices.empty())
            addPrediction(step, done.choice);
        else if (!isOpen)
            addProse(card, step.reveal);
        if (isOpen)
            addHints(step, done.hints);
        if (step.isExercise())
            addExercise(done, check);
        if (!isPredicting && !step.tryOut.empty())
            addProse(addCard(), "**Try it:** " + step.tryOut, TextStyle::Body, theme::muted);
        if (!isOpen || (check.grade && check.grade->mark == Grade::Mark::Unproved)) {
            QPushButton* next =
                addButton(addCard(), progress.step + 1 < lesson.steps.size() ? "Next step" : "Choose another lesson");
            next->setObjectName("primary");
            connect(next, &QPushButton::clicked, this, &LessonPanel::nextRequested);
        }
        addLinks(step, done, isOpen);
    });
}

void LessonPanel::addPrediction(const LessonStep& step, std::optional<std::size_t> chosen)
{
    const bool right = chosen && step.choices[*chosen].right;
    const Tone verdict = right ? Tone::Good : Tone::Warning;
    QBoxLayout* card = addCard(chosen ? verdict : Tone::Info, true);
    addProse(card, step.question, TextStyle::Bold);
    for (std::size_t i = 0; !chosen && i < step.choices.size(); ++i)
        connect(addButton(card, qs(withoutMarkup(step.choices[i].text))), &QPushButton::clicked, this,
                [this, i] { emit predicted(i); });
    if (!chosen)
        return;
    addProse(card, (right ? "✓ " : "✗ You said: ") + step.choices[*chosen].text, TextStyle::Bold,
             theme::colorsOf(verdict).text);
    if (!right)
        addProse(card, "✓ " + std::ranges::find(step.choices, true, &Choice::right)->text, TextStyle::Bold,
                 theme::colorsOf(Tone::Good).text);
    addProse(card, step.reveal);
}

void LessonPanel::addHints(const LessonStep& step, std::size_t shown)
{
    QBoxLayout* card = shown > 0 ? addCard() : nullptr;
    for (std::size_t i = 0; i < shown; ++i)
        addProse(card, "**Hint:** " + step.hints[i]);
}

void LessonPanel::addExercise(const StepProgress& done, const Check& check)
{
    const std::optional<Grade>& grade = check.grade;
    QBoxLayout* card = addCard(grade ? markTone(grade->mark) : Tone::Info, true);
    const char* prompt = done.solved ? "You can check another way to write it." : "Edit the query, and then check it.";
    card->addWidget(new TextLine(grade ? verdictOn(*grade) : (check.isRunning ? "Checking…" : prompt)));
    if (grade && grade->comparison.verdict != Verdict::Unknown)
        connect(addButton(card, grade->mark == Grade::Mark::Right ? "Show the proof" : "Show that database"),
                &QPushButton::clicked, this, &LessonPanel::evidenceRequested);
    if (!grade)
        connect(addButton(card, "Check my query"), &QPushButton::clicked, this, &LessonPanel::checkRequested);
}

void LessonPanel::addLinks(const LessonStep& step, const StepProgress& done, bool isOpen)
{
    QBoxLayout* card = nullptr;
    const auto addLink = [&](const QString& text, void (LessonPanel::*signal)()) {
        card = card ? card : addCard();
        auto* link = new TextLine(text, TextStyle::Body, theme::accent);
        link->setAction([this, signal] { emit(this->*signal)(); });
        card->addWidget(link);
    };
    if (isOpen && done.hints < step.hints.size())
        addLink(done.hints == 0 ? "Show a hint" : "Show another hint", &LessonPanel::hintRequested);
    if (step.isExercise() && done.checked)
        addLink("Show an answer", &LessonPanel::answerRequested);
    if (done.query)
        addLink("Put back the lesson's query", &LessonPanel::resetRequested);
}

}  // namespace joinlens
