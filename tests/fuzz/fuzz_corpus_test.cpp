// The seeds of the fuzzers, and the inputs that once broke a reader, must be read or refused and nothing worse.

#include "tests/fuzz/targets.h"
#include "tests/support/fixtures.h"

#include <QDir>
#include <QTest>

using namespace joinlens;

class FuzzCorpusTest : public QObject {
    Q_OBJECT

private slots:
    void inputIsReadOrRefused_data()
    {
        QTest::addColumn<QString>("target");
        QTest::addColumn<QString>("path");
        for (const auto& target : test::fuzzTargets()) {
            const QString name = test::qstr(target.first);
            const QFileInfoList files = QDir(TESTS_FOLDER "/fuzz/corpus/" + name).entryInfoList(QDir::Files);
            QVERIFY2(!files.isEmpty(), qPrintable(name));
            for (const QFileInfo& file : files)
                QTest::newRow(qPrintable(name + '/' + file.fileName())) << name << file.filePath();
        }
    }

    void inputIsReadOrRefused()
    {
        QFETCH(const QString, target);
        QFETCH(const QString, path);
        QVERIFY_THROWS_NO_EXCEPTION(test::fuzzTargets().at(target.toStdString())(readFile(path.toStdString())));
    }
};

QTEST_GUILESS_MAIN(FuzzCorpusTest)
#include "fuzz_corpus_test.moc"
