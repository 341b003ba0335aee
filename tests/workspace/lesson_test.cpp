#include "model/project/lesson_checks.h"
#include "model/project/lesson_progress.h"
#include "model/project/markup.h"
#include "tests/support/fixtures.h"

#include <QTest>

using namespace joinlens;
using namespace joinlens::test;

namespace {

constexpr auto twoExercises = R"(# T
## tables
CREATE TABLE a (k INT);
## step
First.
## query
SELECT k FROM a;
## predict
Which?
- This
* That
## exercise
One.
## hint
Add.
## answer
SELECT k + 1 FROM a;
## exercise
Two.
## answer
SELECT k + 2 FROM a;
)";

QString markOf(const Lesson& lesson, const std::string& script)
{
    return qstr(markName(gradeAnswer(lesson, lesson.steps.back(), script, {}, Progress()).mark));
}

}  // namespace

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

    void noLessonShowsItsAnswerBeforeItAsks()
    {
        for (const std::shared_ptr<const Lesson>& lesson : lessons()) {
            std::vector<std::string> shown;
            for (const LessonStep& step : lesson->steps) {
                QVERIFY2(step.choices.empty() || !contains(shown, step.query), lesson->id.c_str());
                shown.push_back(step.query);
                for (const std::string& answer : step.answers)
                    QVERIFY2(!contains(shown, answer), lesson->id.c_str());
                QCOMPARE(step.hints.empty(), !step.isExercise());
            }
        }
    }

    void noStepIsTheAnswerButForAColumn()
    {
        for (const char* id : {"left-join", "fan-out", "using", "chained-full-joins", "grace-period"}) {
            const std::shared_ptr<const Lesson> lesson = openLesson(std::string("lesson:") + id);
            for (const LessonStep& step : lesson->steps) {
                const QString list = qstr(step.query).section("SELECT ", 1).section('\n', 0, 0);
                const QStringList columns = list.split(", ");
                for (qsizetype left = 0; !step.isExercise() && left <= columns.size(); ++left) {
                    const QString fewer = (columns.mid(0, left) + columns.mid(left + 1)).join(", ");
                    const QString query = qstr(step.query).replace("SELECT " + list, "SELECT " + fewer);
                    QVERIFY2(markOf(*lesson, query.toStdString()) != "right", qPrintable(query));
                }
            }
        }
    }

    void swappedColumnsAreNamed()
    {
        const std::shared_ptr<const Lesson> lesson = openLesson("lesson:left-join");
        const auto reasonFor = [&](const std::string& columns) {
            const std::string query = "SELECT " + columns + " FROM owners LEFT JOIN pets ON owner = id GROUP BY name";
            return qstr(gradeAnswer(*lesson, lesson->steps.back(), query, {}, Progress()).reason);
        };
        QVERIFY(reasonFor("COUNT(pet), name").contains("name is column 2 here, and column 1 in the answer"));
        QVERIFY(reasonFor("COUNT(pet) AS n, name AS who").contains("order of columns"));
        QVERIFY(!reasonFor("name, COUNT(*)").contains("order of columns"));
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
            return gradeAnswer(*lesson, lesson->steps.back(), "SELECT x.name, y.pet FROM owners x\n" + rest, {},
                               Progress());
        };
        QCOMPARE(grade("LEFT JOIN pets y ON x.id = y.owner WHERE x.name <> 'Ben'").mark, Grade::Mark::Right);
        QCOMPARE(grade("LEFT JOIN pets y ON x.id = y.owner WHERE reverse(x.name) <> 'neB'").mark,
                 Grade::Mark::Unproved);
        // The lesson's own rows cannot tell this one from the answer.
        const Grade lucky = grade("LEFT JOIN pets y ON x.id = y.owner WHERE x.id <> 2");
        QCOMPARE(lucky.mark, Grade::Mark::Wrong);
        QVERIFY(lucky.comparison.counterexample);
        const Grade typo = grade("LEFT JOIN pets y ON x.nme = 1");
        QCOMPARE(typo.mark, Grade::Mark::Error);
        QVERIFY2(typo.reason.starts_with("Line 2: "), typo.reason.c_str());
    }

    void onlyTheLessonsTablesCount_data()
    {
        QTest::addColumn<QString>("script");
        QTest::addColumn<QString>("mark");
        QTest::newRow("declared again") << "DROP TABLE a; CREATE TABLE a (k INT); SELECT k FROM a WHERE k > 0"
                                        << "right";
        QTest::newRow("with a check") << "CREATE TABLE a (k INT NOT NULL CHECK (k > 0)); SELECT k FROM a"
                                      << "wrong";
        QTest::newRow("rows deleted") << "DELETE FROM a WHERE NOT k > 0; SELECT k FROM a"
                                      << "wrong";
        QTest::newRow("rows changed") << "INSERT INTO a VALUES (1 / 0); SELECT k FROM a WHERE k > 0; TRUNCATE a"
                                      << "right";
        QTest::newRow("a view in its place") << "CREATE VIEW a AS SELECT 1 AS k; SELECT k FROM a WHERE k > 0"
                                             << "error";
        const auto before = [](const char* statements, const char* mark) {
            QTest::newRow(statements) << QString(statements) + "; SELECT k FROM a WHERE k > 0" << mark;
        };
        before("CREATE OR REPLACE VIEW A AS SELECT 1 AS k", "error");
        before("CREATE TEMP TABLE a AS SELECT 1 AS k", "error");
        before("SELECT 1 AS k INTO a", "error");
        before("CREATE TABLE b AS SELECT 1 AS k; ALTER TABLE a RENAME TO c; ALTER TABLE b RENAME TO a", "error");
        before("CREATE VIEW b AS SELECT 1 AS k; DROP TABLE a; ALTER VIEW b RENAME TO a", "error");
        before("ALTER TABLE a RENAME COLUMN k TO j", "error");
        before("DROP TABLE a", "unproved");
        before("SET ROWCOUNT 1", "unproved");
        before("UPDATE a SET k = -k", "unproved");
        before("DELETE FROM a WHERE k = 2", "unproved");
        before("INSERT INTO a SELECT k FROM a", "unproved");
        before("DELETE FROM a; INSERT INTO a VALUES (7)", "right");
        for (const char* change : {"DELETE FROM b", "INSERT INTO b VALUES (1)", "TRUNCATE b", "ROLLBACK"})
            QTest::newRow(change)
                << QString("CREATE TABLE b AS SELECT k FROM a WHERE k > 0; %1; SELECT k FROM b").arg(change)
                << "unproved";
        QTest::newRow("a view of its own") << "CREATE VIEW b AS SELECT k FROM a WHERE k > 0; SELECT k FROM b"
                                           << "right";
        QTest::newRow("a column added") << "ALTER TABLE a ADD j INT; SELECT j FROM a WHERE k > 0"
                                        << "error";
        QTest::newRow("a table of its own") << "CREATE TABLE b (k INT); SELECT k FROM b WHERE k > 0"
                                            << "error";
        QTest::newRow("after a try") << "SELECT nothing FROM a; SELECT k FROM a WHERE k > 0;"
                                     << "right";
        QTest::newRow("cut off after a right one") << "SELECT k FROM a WHERE k > 0; SELECT k FROM"
                                                   << "error";
        QTest::newRow("no query") << "-- to do"
                                  << "error";
    }

    void onlyTheLessonsTablesCount()
    {
        QFETCH(QString, script);
        const Lesson lesson = parseLesson(
            "# T\n## tables\nCREATE TABLE a (k INT); INSERT INTO a VALUES (1); SELECT k FROM a WHERE k > 0\n"
            "## exercise\n## query\nSELECT k FROM a\n## answer\nSELECT k FROM a WHERE k > 0",
            "t.lesson");
        QTEST(markOf(lesson, script.toStdString()), "mark");
    }

    void theLessonsOwnRowsCanRefute()
    {
        const Lesson lesson = parseLesson("# T\r## tables\r\nCREATE TABLE a (k TEXT); INSERT INTO a VALUES ('wren');\r"
                                          "## exercise\r## query\rSELECT 1\r## answer\rSELECT k FROM a",
                                          "t.lesson");
        QCOMPARE(markOf(lesson, "SELECT k FROM a WHERE k IS NULL OR reverse(k) <> 'nerw'"), "wrong");
    }

    void anyOfTheAnswersIsRight()
    {
        const Lesson lesson = parseLesson(std::string(twoExercises) + "## answer\nSELECT k + 3 FROM a;", "t.lesson");
        QCOMPARE(markOf(lesson, "SELECT k + 2 FROM a"), "right");
        QCOMPARE(markOf(lesson, "SELECT k + 3 FROM a"), "right");
        QCOMPARE(markOf(lesson, "SELECT k + 4 FROM a"), "wrong");
    }

    void anotherGracePeriodIsNotProvedRight()
    {
        Lesson lesson = *openLesson("lesson:grace-period");
        lesson.steps.back().claims.clear();
        QCOMPARE(markOf(lesson, lesson.steps.back().answers[0]), "right");
        QCOMPARE(markOf(lesson, lesson.steps.back().query), "unproved");
    }

    void markupLeavesSqlAndTagsAlone()
    {
        QCOMPARE(qstr(proseHtml("A **bold `x < 1`** and *slanted* word\n- one\n- two")),
                 "<p>A <b>bold <code>x &lt; 1</code></b> and <i>slanted</i> word</p><ul><li>one</li><li>two</li></ul>");
        for (const char* plain :
             {"COUNT(*) and COUNT(*)", "SELECT * FROM a, SELECT o.* FROM o", "2 * 3 * 4, a*b*c", "a lone ` or **"})
            QCOMPARE(qstr(inlineHtml(plain)), plain);
        QCOMPARE(qstr(inlineHtml("<b>**COUNT(*) too**</b> `*a*`")),
                 "&lt;b&gt;**COUNT(*) too**&lt;/b&gt; <code>*a*</code>");
        QCOMPARE(qstr(withoutMarkup("**COUNT(*) too**, `a < b`")), "COUNT(*) too, a < b");
    }

    void progressFollowsItsStepsThroughAnEdit()
    {
        const Lesson before = parseLesson(twoExercises, "t.lesson");
        const LessonProgress progress{
            1,
            {{.choice = 1}, {.query = "SELECT 1", .hints = 1, .solved = true}, {.query = "SELECT 2", .solved = true}}};
        const QByteArray saved = progressJson(before, progress);
        QVERIFY(progressFromJson(before, saved).steps == progress.steps && progress.isComplete(before));

        QString edited = twoExercises;
        edited.replace("- This\n* That", "* That\n- This").replace("One.", "Once.").replace("k + 2", "k + 5");
        edited.replace("## exercise\nOnce.", "## exercise\nNew.\n## answer\nSELECT 0;\n## exercise\nOnce.");
        const LessonProgress after = progressFromJson(parseLesson(edited.toStdString(), "t.lesson"), saved);
        QCOMPARE(after.step, 2U);
        QVERIFY(after.steps == (std::vector<StepProgress>{{}, {}, progress.steps[1], {.query = "SELECT 2"}}));

        for (const char* damaged : {"", "{", R"({"step": -3, "steps": [7, {"choice": 9}]})"})
            QVERIFY(!progressFromJson(before, damaged).isBegun());
    }
};

QTEST_GUILESS_MAIN(LessonTest)
#include "lesson_test.moc"
