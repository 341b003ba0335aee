#include "model/base/json.h"
#include "model/connections/engine.h"
#include "model/project/workspace_file.h"
#include "model/session/engine_parts.h"
#include "tests/app/commands.h"

#include <QDir>
#include <QJsonObject>
#include <QTest>

#ifdef Q_OS_UNIX
#include <csignal>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#endif

using namespace joinlens;
using namespace joinlens::test;

class WorkspaceTest : public QObject {
    Q_OBJECT

    const std::string m_sample = TESTS_FOLDER "/workspace/format-1/sample.joinlens";

private slots:
    // The sample stands for what users have saved. It must never be changed to make this pass.
    void formatOneOpensWhole()
    {
        const DocumentFile document = openDocument(m_sample);
        const Report report = test::run(document.content);
        const QueryReport& query = report.queries.back();
        QCOMPARE(rowsText(query.result()), "('Ben', '', '2024-02-03', 12.0) ('Zoë', 'cat', '2024-02-01', 4.5)");
        QCOMPARE(kylinPart(query)->matches.size(), 2U);
        QCOMPARE(document.content.dialect, kylinDialect());
        QCOMPARE(document.content.maxRows, 5000U);
        QVERIFY(document.content.settings.optimization && !document.content.generatedRows);
        const Tree tree = treeOf(query);
        QCOMPARE(document.pins.at(tree.nodes.at(1).key).x, 420);
        QCOMPARE(qstr(tree.nodes.at(2).notes.at(0).text), "Ben's pet has no name");
    }

    void savedElsewhereItKeepsEverything()
    {
        DocumentFile document = openDocument(m_sample);
        document.content.events = scratchPath("deep/input.json");
        DataFile& added =
            document.content.files.emplace_back(DataFile{.path = scratchPath("a.sql"), .schemaOnly = true});
        added.options.encoding = encodingNamed("Shift_JIS");
        added.options.quoting = Quoting::Never;
        added.options.keepAll = true;
        const std::string path = scratchFile("deep/er/copy.joinlens", "");
        saveDocument(document, path);
        const DocumentFile again = openDocument(path);
        QVERIFY(again.content == document.content && again.pins == document.pins);
        QVERIFY(qstr(readFile(path)).contains("../input.json"));
    }

    void onlyAConnectionMakesItFormatTwo()
    {
        DocumentFile document = openDocument(m_sample);
        const std::string path = scratchPath("formats.joinlens");
        saveDocument(document, path);
        QCOMPARE(parseJson(readFile(path))["format"], 1);
        QVERIFY(parseJson(readFile(path))["connection"].isUndefined());

        document.content.connection = Address{.engine = &trinoEngine(),
                                              .tls = true,
                                              .user = "ada@example.com",
                                              .host = "db.invalid",
                                              .port = 8443,
                                              .database = "hive",
                                              .schema = "q 1"};
        saveDocument(document, path);
        QCOMPARE(parseJson(readFile(path))["format"], 2);
        QCOMPARE(parseJson(readFile(path))["connection"], "trinos://ada%40example.com@db.invalid:8443/hive/q%201");
        QVERIFY(openDocument(path).content == document.content);
    }

    void aDuckdbFileMovesWithItsWorkspace()
    {
        DocumentFile document;
        document.content.connection =
            Address{.engine = &duckdbEngine(), .database = scratchPath("old/data/a b.duckdb")};
        const std::string json = workspaceJson(document, scratchPath("old/work/a.joinlens"));
        QCOMPARE(parseJson(json)["connection"], "duckdb:../data/a b.duckdb");
        QCOMPARE(workspaceFromJson(json, scratchPath("new/work/a.joinlens")).content.connection.value().database,
                 scratchPath("new/data/a b.duckdb"));

        document.content.connection->database.clear();
        QVERIFY(workspaceFromJson(workspaceJson(document, "a.joinlens"), "a.joinlens").content == document.content);
    }

    void aPasswordWrittenIntoAWorkspaceIsDropped()
    {
        for (const char* url :
             {"postgresql://ada:sesame@db.invalid/shop", "postgresql://ada@db.invalid/shop?password=sesame"}) {
            const DocumentFile document = workspaceFromJson(
                jsonText(QJsonObject{{"format", 2}, {"script", ""}, {"connection", url}}), "a.joinlens");
            const std::string saved = workspaceJson(document, "a.joinlens");
            QCOMPARE(parseJson(saved)["connection"], "postgresql://ada@db.invalid/shop");
            QVERIFY(!qstr(saved).contains("sesame"));
        }
    }

    void badFilesSayWhatIsWrong_data()
    {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("cause");
        QTest::newRow("newer") << R"({"format": 3, "sheets": []})"
                               << "newer JoinLens, in format 3";
        QTest::newRow("cut short") << "{\n\"format\": 1, \"scr"
                                   << ":2:18: ";
        QTest::newRow("other JSON") << "[1]"
                                    << "not a JoinLens workspace";
        QTest::newRow("an unknown engine") << R"({"format": 2, "script": "", "connection": "oracle:db"})"
                                           << "connection";
        QTest::newRow("a wrong fold") << R"({"format": 1, "script": "", "folds": {"a": 1}})"
                                      << "folds";
        QTest::newRow("a wrong paper") << R"({"format": 1, "script": "", "export": {"paper": "a0"}})"
                                       << "paper";
        QTest::newRow("a wrong field") << R"({"format": 1, "script": "", "pins": {"a": 1}})"
                                       << "pins";
    }

    void badFilesSayWhatIsWrong()
    {
        QFETCH(const QString, text);
        QFETCH(const QString, cause);
        const Outcome outcome = call({"run", qstr(scratchFile("bad.joinlens", text.toStdString()))});
        QCOMPARE(outcome.status, 2);
        QVERIFY2(outcome.errors.contains("bad.joinlens") && outcome.errors.contains(cause), qPrintable(outcome.errors));
    }

#ifdef Q_OS_UNIX
    void aSaveThatIsCutOffLeavesTheOldFile_data()
    {
        QTest::addColumn<bool>("killed");
        QTest::addColumn<int>("bytes");
        QTest::newRow("full disk") << false << 100'000;
        QTest::newRow("full disk, found only when the buffer is flushed") << false << 2000;
        QTest::newRow("killed") << true << 100'000;
    }

    // A limit on the size of files stops the writing part of the way, with an error or with a fatal signal.
    void aSaveThatIsCutOffLeavesTheOldFile()
    {
        QFETCH(const bool, killed);
        QFETCH(const int, bytes);
        const std::string old = readFile(m_sample);
        const std::string path = scratchFile("mine.joinlens", old);
        DocumentFile document{{std::string(bytes, 'x')}, path, path};
        const pid_t child = fork();
        if (child == 0) {
            const rlimit little{1000, 1000};
            setrlimit(RLIMIT_FSIZE, &little);
            std::signal(SIGXFSZ, killed ? +[](int) { raise(SIGKILL); } : SIG_IGN);
            try {
                saveDocument(document, path);
            } catch (const FileError& error) {
                _exit(QString(error.what()).contains("too large") ? 0 : 2);
            }
            _exit(1);
        }
        int status = 0;
        waitpid(child, &status, 0);
        QCOMPARE(status, killed ? SIGKILL : 0);
        QVERIFY(readFile(path) == old);
    }
#endif
};

QTEST_GUILESS_MAIN(WorkspaceTest)
#include "workspace_test.moc"
