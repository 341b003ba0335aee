#include "model/project/lesson_checks.h"
#include "tests/support/fixtures.h"

#include <QTest>

using namespace joinlens;
using namespace joinlens::test;

class LessonTest : public QObject {
    Q_OBJECT

private slots:
    void everyLessonKeepsItsClaims()
    {
        QVERIFY(lessons().size() >= 16);
        for (const std::shared_ptr<const Lesson>& lesson : lessons()) {
            QCOMPARE(qstr(joined(lessonProblems(*lesson, Progress()), "\n")), "");
            QVERIFY2(lesson->steps.back().isExercise(), lesson->id.c_str());
            QVERIFY2(std::ranges::any_of(lesson->steps, [](const LessonStep& step) { return !step.choices.empty(); }),
                     lesson->id.c_str());
            QVERIFY2(
                std::ranges::all_of(lesson->steps,
                                    [](const LessonStep& step) { return step.isExercise() || !step.claims.empty(); }),
                lesson->id.c_str());
        }
    }

    void aFalseClaimIsFoundWithItsLine()
    {
        const Lesson lesson =
            parseLesson("# T\n## step\nText.\n## query\nSELECT 1;\n## claims\nrows: 2\nresult: 0 | 1\n", "t.lesson");
        QCOMPARE(qstr(joined(lessonProblems(lesson, Progress()), "\n")), "t.lesson:7: rows is '1', not '2'");
    }

    void aBadFileIsRefusedWithItsLine()
    {
        try {
            parseLesson("# T\n## step\nText.\n## qeury\nSELECT 1;\n", "t.lesson");
            QFAIL("it was read");
        } catch (const FileError& error) {
            QVERIFY2(QString(error.what()).contains(QRegularExpression("t.lesson.*4.*qeury")), error.what());
        }
    }

    void answersAreProvedRefutedOrNeither()
    {
        const std::shared_ptr<const Lesson> lesson = openLesson("lesson:on-or-where");
        const auto grade = [&](const std::string& rest) {
            return gradeAnswer(lesson->steps.back(), lesson->contentFor("SELECT x.name, y.pet FROM owners x " + rest),
                               Progress());
        };
        QCOMPARE(grade("LEFT JOIN pets y ON x.id = y.owner WHERE x.name <> 'Ben'").mark, Grade::Mark::Right);
        QCOMPARE(grade("LEFT JOIN pets y ON x.id = y.owner WHERE x.name || '' <> 'Ben'").mark, Grade::Mark::Undecided);
        // The lesson's own rows cannot tell this one from the answer.
        const Grade lucky = grade("LEFT JOIN pets y ON x.id = y.owner WHERE x.id <> 2");
        QCOMPARE(lucky.mark, Grade::Mark::Wrong);
        QVERIFY(lucky.comparison.counterexample);
        QVERIFY(qstr(grade("LEFT JOIN pets y ON x.nme = 1").message).startsWith("There is an error"));
    }
};

QTEST_GUILESS_MAIN(LessonTest)
#include "lesson_test.moc"
