// JOINLENS_PERCENT below 100 tries only that share of the answers.

#include "model/base/files.h"
#include "model/project/lesson_checks.h"
#include "model/project/lesson_script.h"
#include "tests/support/fixtures.h"

#include <QTest>

using namespace joinlens;
using namespace joinlens::test;

namespace {

struct TriedAnswer {
    std::string lesson;
    QString mark;
    std::string query;
};

std::vector<TriedAnswer> triedAnswers()
{
    std::vector<TriedAnswer> answers;
    std::string lesson;
    for (const QString& line : qstr(readFile(TESTS_FOLDER "/workspace/exercise_answers.txt")).split('\n')) {
        const std::string rest = line.section(' ', 1).toStdString();
        if (line.startsWith("lesson "))
            lesson = rest;
        else if (!line.isEmpty() && !line.startsWith('#'))
            answers.push_back({lesson, line.section(' ', 0, 0), rest});
    }
    return answers;
}

}  // namespace

class ExerciseTest : public QObject {
    Q_OBJECT

private slots:
    void everyExerciseHasOtherAnswersAndNearMisses()
    {
        std::set<std::pair<std::string, QString>> tried;
        for (const TriedAnswer& answer : triedAnswers())
            tried.emplace(answer.lesson, answer.mark);
        for (const std::shared_ptr<const Lesson>& lesson : lessons())
            QVERIFY2(tried.contains({lesson->id, "right"}) && tried.contains({lesson->id, "wrong"}),
                     lesson->id.c_str());
    }

    void anAnswerGetsItsMark_data()
    {
        QTest::addColumn<int>("index");
        const int percent = qEnvironmentVariableIntValue("JOINLENS_PERCENT");
        const int stride = percent > 0 && percent < 100 ? 100 / percent : 1;
        const std::vector<TriedAnswer> answers = triedAnswers();
        for (int i = 0; i < std::ssize(answers); i += stride)
            QTest::addRow("%s %d", answers[i].lesson.c_str(), i) << i;
    }

    void anAnswerGetsItsMark()
    {
        QFETCH(int, index);
        const auto [id, mark, query] = triedAnswers().at(index);
        const std::shared_ptr<const Lesson> lesson = openLesson("lesson:" + id);
        const LessonStep& exercise = lesson->steps.back();
        const Grade grade = gradeAnswer(*lesson, exercise, query, {}, Progress());
        QVERIFY2(qstr(markName(grade.mark)) == mark, (query + ": " + grade.reason).c_str());
        if (dialectOf(*lesson)->semantics.keyedRecords)
            return;

        // SQLite must agree: on the lesson's rows if it is right, and on the counterexample if it is wrong.
        const std::optional<Counterexample>& example = grade.comparison.counterexample;
        std::string setup = lesson->options.script;
        if (example)
            setup = qstr(setup).remove(QRegularExpression("INSERT[^;]*;")).toStdString() + example->inserts;
        const auto givesTheSame = [&, own = sqliteRows(setup, query)](const std::string& answer) {
            return sqliteRows(setup, answer) == own;
        };
        if (example)
            QVERIFY(!givesTheSame(exercise.answers[0]));
        else if (mark == "right")
            QVERIFY(std::ranges::any_of(exercise.answers, givesTheSame));
    }
};

QTEST_GUILESS_MAIN(ExerciseTest)
#include "exercise_test.moc"
