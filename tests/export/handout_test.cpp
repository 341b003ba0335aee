#include "tests/app/commands.h"

#include "app/cli/arguments.h"
#include "model/base/files.h"

#include <QDir>
#include <QProcess>
#include <QTest>

using namespace joinlens;
using namespace joinlens::test;

namespace {

constexpr auto keysLesson = R"(# Keys <b>&</b> locks
## tables
CREATE TABLE keys (id INT PRIMARY KEY, label TEXT);
CREATE TABLE locks (fits INT);
INSERT INTO keys VALUES (1, 'brass'), (2, '</svg><script>document.title = "ran"</script>');
INSERT INTO locks VALUES (1);
## step
An **outer** join pads.
## query
SELECT k.id, l.fits FROM keys k LEFT JOIN locks l ON l.fits = k.id;
## show
matching
## predict
How many rows?
- One
* Two
## reveal
The second key is padded.
## try
Drag something.
## step
So both keys remain.
## exercise
Keep the unused key.
## hint
Test for NULL.
## answer
SELECT k.id FROM keys k LEFT JOIN locks l ON l.fits = k.id WHERE l.fits IS NULL; -- </textarea>
)";

// Acts as a reader would, and notes what can be seen after each act.
constexpr auto reader = R"(<script>
const seen = [];
const look = (...words) => seen.push(words.filter(word => document.body.innerText.includes(word)).join('+') || '-');
const press = text => [...document.querySelectorAll('button, summary')]
  .find(control => control.textContent === text && control.checkVisibility()).click();
const telling = ['brass', 'is padded', 'makes 2 rows', 'both keys', 'You said: One', 'Test for NULL', 'IS NULL'];
look(...telling);
press('One');
look(...telling);
for (const frame of ['start', 'first pair', 'second pair']) {
  press('›');
  look('1 = 1 is TRUE', '1 = 2 is FALSE');
}
press('‹');
look('1 = 1 is TRUE', '1 = 2 is FALSE');
press('Hint');
look('Test for NULL', 'IS NULL');
press('Show an answer');
look('IS NULL; -- </textarea>');
seen.push(document.title, performance.getEntriesByType('resource').length + ' fetched');
document.documentElement.textContent = 'SEEN ' + seen.join(' | ') + ' END';
</script>)";

QString outputOf(const QString& program, const QStringList& arguments)
{
    QProcess process;
    process.start(program, arguments);
    if (!process.waitForFinished(300'000))
        return program + " is needed, and did not run: " + process.errorString();
    return QString::fromUtf8(process.exitCode() == 0 ? process.readAllStandardOutput()
                                                     : process.readAllStandardError());
}

}  // namespace

class HandoutTest : public QObject {
    Q_OBJECT

    static QString lessonFile(const QString& text) { return qstr(scratchFile("keys.lesson", text.toStdString())); }

    static QStringList worksheetPages(const QString& lesson)
    {
        const QString path = qstr(scratchPath("keys.pdf"));
        const Outcome made = call({"handout", lessonFile(lesson), "-o", path});
        return (made.status == 0 ? outputOf("pdftotext", {"-layout", path, "-"}) : made.errors)
            .split('\f', Qt::SkipEmptyParts);
    }

private slots:
    void thePageWorksInABrowser()
    {
        const std::string path = scratchPath("keys.html");
        QCOMPARE(call({"handout", lessonFile(keysLesson), "-o", qstr(path)}).errors, "");
        const std::string page = readFile(path);
        QVERIFY(!qstr(page).contains(QRegularExpression("src=|href=|url\\(|@import|Drag something")));
        writeFile(path, page + reader);
        // Chromium's sandbox cannot be had as root or in a container. No name resolves, so nothing goes out.
        const QString shown = outputOf(
            "chromium", {"--headless", "--no-sandbox", "--disable-gpu", "--disable-dev-shm-usage", "--no-proxy-server",
                         "--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND",
                         "--user-data-dir=" + qstr(scratchPath("profile")), "--dump-dom", "file://" + qstr(path)});
        QVERIFY2(shown.contains(">SEEN "), qPrintable(shown.right(600)));
        const QStringList expected{"brass",
                                   "brass+is padded+makes 2 rows+both keys+You said: One",
                                   "-",
                                   "1 = 1 is TRUE",
                                   "1 = 2 is FALSE",
                                   "1 = 1 is TRUE",
                                   "Test for NULL",
                                   "IS NULL; -- &lt;/textarea&gt;",
                                   "Keys &lt;b&gt;&amp;&lt;/b&gt; locks",
                                   "0 fetched"};
        QCOMPARE(shown.section("SEEN ", 1).section(" END", 0, 0).split(" | "), expected);
    }

    void theWorksheetKeepsItsAnswersApart()
    {
        const QStringList pages = worksheetPages(keysLesson);
        QVERIFY2(pages.size() >= 2 && pages[1].trimmed().startsWith("Answers"), qPrintable(pages.join("\n")));
        for (const char* asked :
             {"Keys <b>&</b> locks", "brass", "An outer join pads", "How many rows?", "unused key", "Start from"})
            QVERIFY2(pages[0].simplified().contains(asked), asked);
        for (const char* told : {"is padded", "both keys remain", "makes 2 rows", "Test for NULL", "IS NULL"})
            QVERIFY2(!pages[0].simplified().contains(told) && pages.join(' ').simplified().contains(told), told);
    }

    void theWorksheetTakesItsPaper()
    {
        const QString path = qstr(scratchPath("letter.pdf"));
        QCOMPARE(call({"handout", "lesson:cross-join", "-o", path, "--paper", "letter"}).status, 0);
        QVERIFY(outputOf("pdfinfo", {path}).contains("612 x 792 pts"));
    }

    void aLongTextGoesOnToTheNextPage()
    {
        QString text;
        for (int i = 0; i < 70; ++i)
            text += QString("Paragraph %1.\n\n").arg(i);
        const QString printed = worksheetPages("# Long\n## step\n" + text + "## query\nSELECT 1;").join('\n');
        for (int i = 0; i < 70; ++i)
            QCOMPARE(printed.count(QString("Paragraph %1.").arg(i)), 1);
    }

    void anErrorIsPrintedOnlyIfTheLessonMeansIt()
    {
        const QString path = qstr(scratchPath("errors.html"));
        const Outcome typo =
            call({"handout", lessonFile(QString(keysLesson).replace("k.id, l", "k.di, l")), "-o", path});
        QCOMPARE(typo.status, 2);
        QVERIFY2(typo.errors.contains("keys.lesson:7") && !QFile::exists(path), qPrintable(typo.errors));
        QCOMPARE(call({"handout", "lesson:synthetic-keys", "-o", path}).status, 0);
        QVERIFY(qstr(readFile(path.toStdString())).contains("Error: "));
        QVERIFY(call({"handout", "lesson:left-join", "-o", "left.docx"}).errors.contains(".html or .pdf"));
        QVERIFY_THROWS_EXCEPTION(UsageError, call({"handout", "lesson:left-join"}));
    }

    void anUntidyFolderIsMarked()
    {
        const std::string right = "-- Zoë\r\nSELECT name, pet FROM pets JOIN owners ON id = owner\r\n";
        const QString folder = qstr(scratchPath("class"));
        QVERIFY(QDir().mkpath(folder + "/late/__MACOSX") && QFile::link(folder, folder + "/late/circle"));
        QVERIFY(QFile::link(folder + "/nowhere", folder + "/gone.sql"));
        scratchFile("class/utf16.SQL", encode(right, {"UTF-16LE", true}).value());
        scratchFile("class/late/latin.sql", encode(right, Encoding::windows1252()).value());
        scratchFile("class/left.sql", "SELECT name, pet FROM owners LEFT JOIN pets ON id = owner");
        scratchFile("class/empty.sql", "");
        scratchFile("class/word.sql", "PK\x03\x04");
        for (const char* other : {"notes.txt", "._left.sql", "left.sql~", "late/__MACOSX/left.sql"})
            scratchFile(std::string("class/") + other, "");

        const Outcome marked =
            call({"mark", "lesson:inner-join", folder, folder + "/left.sql", "--format", "json", "--timeout", "600"});
        QCOMPARE(marked.status, 1);
        QStringList marks;
        for (const QJsonValue mark : marked.json()["marks"].toArray()) {
            marks << mark["path"].toString().mid(folder.size() + 1) + ' ' + mark["mark"].toString();
            QVERIFY(!mark["reason"].toString().isEmpty());
            QCOMPARE(mark["counterexample"].toString().startsWith("INSERT INTO owners"), mark["mark"] == "wrong");
        }
        QCOMPARE(
            marks.join(", "),
            "empty.sql error, gone.sql error, late/latin.sql right, left.sql wrong, utf16.SQL right, word.sql error");
        QCOMPARE(marked.json()["skipped"].toArray(), QJsonArray{folder + "/notes.txt"});

        const Outcome one = call({"mark", "lesson:inner-join", folder + "/utf16.SQL", "--format", "csv"});
        QCOMPARE(one.status, 0);
        QVERIFY2(one.out.startsWith("path,mark,reason,counterexample") && one.out.contains("SQL,right,"),
                 qPrintable(one.out));
        QVERIFY(call({"mark", "lesson:inner-join", folder + "/left.sql"}).out.contains("where the answer gives"));
        QCOMPARE(call({"mark", "lesson:inner-join", folder + "/missing"}).status, 2);
    }

    void anEndlessAnswerIsStopped()
    {
        const QString endless =
            script("WITH RECURSIVE r (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r) SELECT MAX(n) FROM r");
        const Outcome marked = call({"mark", "lesson:inner-join", endless, "--timeout", "0.2"});
        QVERIFY2(marked.out.contains(QRegularExpression("error .*time limit")), qPrintable(marked.out));
    }

    void theExerciseToMarkMustHold()
    {
        const QString answer = script("SELECT 1 FROM locks");
        const QString lesson = lessonFile(QString(keysLesson) + "## exercise\nMore.\n## answer\nSELECT 1 FROM lock;");
        QCOMPARE(call({"mark", lesson, answer, "--exercise", "1"}).status, 1);
        QVERIFY(call({"mark", lesson, answer}).errors.contains("keys.lesson:29: the exercise's own answer"));
        QVERIFY(call({"mark", lesson, answer, "--exercise", "3"}).errors.contains("only 2 exercises"));
    }
};

QTEST_MAIN(HandoutTest)
#include "handout_test.moc"
