#include "model/report/table_edits.h"
#include "tests/support/fixtures.h"

#include <QDir>
#include <QTest>

#include <zip.h>

using namespace joinlens;
using test::qstr;

namespace {

QString describeTable(const ImportedTable& table)
{
    QStringList names;
    for (const TableColumn& column : table.definition.columns)
        names << qstr(column.name);
    return names.join(',') + ' ' + test::rowsText(*gridOf(table.definition, table.rows), false);
}

QString imported(const QByteArray& bytes, const ImportOptions& options = {})
{
    try {
        return describeTable(
            importFile({test::scratchFile("t.csv", bytes.toStdString()), "", options}, Progress()).at(0));
    } catch (const FileError& error) {
        return QString(error.what())
            .section('/', -1 - static_cast<int>(QString(error.what()).section("t.csv", 1).count('/')));
    }
}

std::string workbook(const std::vector<std::pair<std::string, std::string>>& parts)
{
    const std::string path = test::scratchPath("book.xlsx");
    zip_t* archive = zip_open(path.c_str(), ZIP_CREATE | ZIP_TRUNCATE, nullptr);
    for (const auto& [name, xml] : parts)
        zip_file_add(archive, name.c_str(), zip_source_buffer(archive, xml.data(), xml.size(), 0), 0);
    zip_close(archive);
    return path;
}

}  // namespace

class ImportTest : public QObject {
    Q_OBJECT

private slots:
    void spellingsGiveTheSameTable_data()
    {
        const std::string clean =
            "code,town,amount,day\n007,Zürich,1234.5,2024-01-31\n12,€ Köln,-20,2024-02-01\n013,,3,\n";
        const auto with = [&clean](std::initializer_list<std::pair<const char*, const char*>> changes) {
            QByteArray bytes = QByteArray::fromStdString(clean);
            for (const auto& [from, to] : changes)
                bytes.replace(from, to);
            return bytes;
        };
        QTest::addColumn<QByteArray>("bytes");
        QTest::newRow("clean") << with({});
        for (const Encoding& encoding :
             {Encoding{"UTF-8", true}, {"UTF-16LE", true}, {"UTF-16BE", true}, Encoding::windows1252()})
            QTest::addRow("encoding %s", encoding.name.c_str())
                << QByteArray::fromStdString(encode(clean, encoding).value());
        QTest::newRow("crlf") << with({{"\n", "\r\n"}});
        QTest::newRow("cr") << with({{"\n", "\r"}});
        QTest::newRow("tabs") << with({{",", "\t"}});
        QTest::newRow("bars") << with({{",", "|"}});
        QTest::newRow("space after each comma") << with({{",", ", "}});
        QTest::newRow("German") << with(
            {{",", ";"}, {"1234.5", "1.234,5"}, {"2024-01-31", "31.01.2024"}, {"2024-02-01", "01.02.2024"}});
        QTest::newRow("American") << with(
            {{"1234.5", "\"$1,234.50\""}, {"2024-01-31", "1/31/2024"}, {"2024-02-01", "2/1/24"}});
        QTest::newRow("month names") << with({{"2024-01-31", "31-Jan-2024"}, {"2024-02-01", "\"February 1, 2024\""}});
        QTest::newRow("sep line") << "sep=;\n" + with({{",", ";"}});
        QTest::newRow("titles") << "Sales, by town\nExported,2024-03-01\n\n" + with({});
        QTest::newRow("padded title") << "Sales,,,\n,,,\n" + with({});
        QTest::newRow("empty rows and columns") << with({{"\n12", "\n\n,,,\n12"}, {"\n", ",\n"}});
        QTest::newRow("repeated header") << with({{"\n12", "\ncode,town,amount,day\n12"}});
        QTest::newRow("total row") << with({}) + "Total,,1217.5,\n";
        QTest::newRow("units row") << with({{"day\n", "day\n,,EUR,\n"}});
        QTest::newRow("two header rows") << "Place,,Sale,\n" + with({});
        QTest::newRow("minus last") << with({{"-20", "20.00-"}});
        QTest::newRow("missing marker") << with({{"3,\n", "3,N/A\n"}});
    }

    void spellingsGiveTheSameTable()
    {
        QFETCH(const QByteArray, bytes);
        // A decimal keeps the places that it is written with.
        const QString table = imported(bytes).replace("1234.50,", "1234.5,").replace("-20.00,", "-20,");
        QCOMPARE(table, "code,town,amount,day ('007', 'Zürich', 1234.5, '2024-01-31') ('12', '€ Köln', -20, "
                        "'2024-02-01') ('013', NULL, 3, NULL)");
    }

    void nothingIsLost()
    {
        QCOMPARE(imported("x,until\n12345678901234567890.10,infinity\n1,2024-01-31\n"),
                 "x,until (12345678901234567890.10, 'infinity') (1, '2024-01-31')");
        QCOMPARE(imported("id,long,name\n9007199254740993,123456789012345678901,\" a,\n\"\"b \"\n"),
                 "id,long,name (9007199254740993, '123456789012345678901', ' a,\n\"b ')");
        QCOMPARE(imported("k,k,,v\n1 ,2,x,12E3\n"), "k,k_2,column3,v ('1 ', 2, 'x', '12E3')");
        QCOMPARE(imported("k,n\na,1\nb,2\ntotal,9\n"), "k,n ('a', 1) ('b', 2) ('total', 9)");
        QCOMPARE(imported("k,n\na,none yet\nb,1\nc,2\nd,3\n"),
                 "k,n ('a', 'none yet') ('b', '1') ('c', '2') ('d', '3')");
        QVERIFY(qstr(importText("n\n1\n2\nabout 3\n", {}, "t", Progress()).notes.notices.at(0))
                    .startsWith("t:4: the column n is read as text"));
        QCOMPARE(imported("1,2\n3,4\n"), "column1,column2 (1, 2) (3, 4)");
        QCOMPARE(imported("price\n1,5\n2,25\n"), "price (1.5) (2.25)");
    }

    void errorsNameTheLineAndTheCause()
    {
        QCOMPARE(imported("a,b\n\"1\n2\",2\n3,\"x\n4,y\n"), "t.csv:4: a quote opens on this line and is never closed");
        QVERIFY(imported("a,b\n1,2\n3,4\n5,6,7\n").startsWith("t.csv:4: this row has 3 cells"));
        QVERIFY(imported("a,day\n1,05/05/2024\n2,01/02/2024\n")
                    .startsWith("t.csv:3: '01/02/2024' in the column day is ambiguous"));
        QVERIFY(imported("a;n\n1;1.234\n").startsWith("t.csv:2: '1.234' in the column n is ambiguous"));
        QCOMPARE(imported(""), "t.csv: there are no rows in it");
    }

    void optionsOverrideDetection()
    {
        ImportOptions options;
        options.dateOrder = DateOrder::MonthFirst;
        options.emptyIsNull = false;
        options.headerLine = 2;
        options.types["a"] = TypeKind::Text;
        QCOMPARE(imported("x,y,z\na,day,note\n1,01/02/2024,\n", options), "a,day,note ('1', '2024-01-02', '')");
        options.types["day"] = TypeKind::Integer;
        QCOMPARE(imported("x,y,z\na,day,note\n1,01/02/2024,\n", options),
                 "t.csv:3: '01/02/2024' in the column day is not INTEGER");
    }

    void aWorkbookGivesWhatItsCellsShow()
    {
        const std::string path = workbook({
            {"xl/workbook.xml",
             R"(<workbook xmlns:r="r"><sheets><sheet name="Old" state="hidden" r:id="a"/><sheet name="S" r:id="a"/></sheets></workbook>)"},
            {"xl/_rels/workbook.xml.rels", R"(<Relationships><Relationship Id="a" Target="s.xml"/></Relationships>)"},
            {"xl/sharedStrings.xml", "<sst><si><t>zip</t></si><si><r><t>da</t></r><r><t>y</t></r></si></sst>"},
            {"xl/styles.xml",
             R"(<s><numFmt numFmtId="164" formatCode="00000"/><cellXfs><xf numFmtId="0"/><xf numFmtId="164"/><xf numFmtId="14"/></cellXfs></s>)"},
            {"xl/s.xml", R"(<w><row r="1"><c r="B1" t="inlineStr"><is><t>A title</t></is></c></row>
                <row r="3"><c r="B3" t="s"><v>0</v></c><c t="s"><v>1</v></c><c t="str"><v>sum</v></c></row>
                <row r="4"><c r="B4" s="1"><v>815</v></c><c s="2"><v>45322</v></c><c><f>0.1+0.2</f><v>0.30000000000000004</v></c></row>
                <row r="5"><c r="B5" s="1"><v>52100</v></c><c r="D5"><v>2</v></c></row></w>)"},
        });
        const std::vector<ImportedTable> tables = importFile({path}, Progress());
        QCOMPARE(qstr(tables.at(0).definition.name), "book");
        QCOMPARE(describeTable(tables.at(0)), "zip,day,sum ('00815', '2024-01-31', 0.3) ('52100', NULL, 2)");
    }

    void aWorkbookOfGigabytesIsRefusedUnread()
    {
        std::string bytes =
            readFile(workbook({{"xl/workbook.xml", "<workbook/>"}, {"xl/_rels/workbook.xml.rels", "<r/>"}}));
        constexpr std::size_t highByteOfUnpackedSize = 27;  // In an entry of a zip file's directory.
        bytes.at(bytes.find("PK\1\2") + highByteOfUnpackedSize) = '\xF0';
        const Inputs inputs = InputCache().load({"", {}, {{test::scratchFile("huge.xlsx", bytes)}}}, Progress());
        QVERIFY2(qstr(inputs.problems.at(0).message).contains("unpacks to more than 1 GB"),
                 inputs.problems[0].message.c_str());
    }

    void aDatabaseIsOnlyRead()
    {
        QVERIFY(QDir().mkpath(qstr(test::scratchPath("db"))));
        const std::string path = test::scratchDatabase(
            "db/a #1?.sqlite",
            "PRAGMA journal_mode = WAL; CREATE TABLE \"t t\" (id INTEGER PRIMARY KEY, s TEXT COLLATE NOCASE);"
            "CREATE VIEW v AS SELECT id FROM \"t t\"; INSERT INTO \"t t\" VALUES (1, 'A'), (2, 'b');");
        const std::string before = readFile(path);
        const Report report = test::run({"INSERT INTO \"t t\" VALUES (3, 'a'); SELECT t.id, v.id FROM \"t t\" t LEFT "
                                         "JOIN v USING (id) WHERE s = 'a'",
                                         {},
                                         {{path}}});
        QCOMPARE(test::rowsText(report.queries.back().result()), "(1, 1) (3, NULL)");
        QVERIFY(readFile(path) == before);
        QCOMPARE(QDir(qstr(test::scratchPath("db"))).entryList(QDir::Files).size(), 1);
    }

    void aFileIsReadAgainOnlyWhenItChanges()
    {
        InputCache cache;
        const Request request{
            "", {}, {{test::scratchFile("live.csv", "n\n1\n")}, {test::scratchFile("bad.db", "text")}}};
        const Inputs first = cache.load(request, Progress());
        QVERIFY(qstr(first.problems.at(0).message).endsWith("bad.db: it is not a SQLite database"));
        QVERIFY(cache.load(request, Progress()).data.at(0) == first.data.at(0));
        test::scratchFile("live.csv", "n\n1\n2\n");
        QCOMPARE(cache.load(request, Progress()).data.at(0)->size().value(), 2U);
    }

    void aDeclarationGivesAFileItsTypes()
    {
        const Report report = test::run(
            {"CREATE TABLE typed (n TEXT); SELECT * FROM typed", {}, {{test::scratchFile("typed.csv", "m,n\n0,1\n")}}});
        QCOMPARE(test::rowsText(report.queries.back().result()), "('1')");
    }

    void gridEditsRewriteTheInserts()
    {
        using Kind = TableEdit::Kind;
        const std::string head = "CREATE TABLE t (id INTEGER PRIMARY KEY, s TEXT);\n";
        const auto edited = [](const std::string& script, const TableEdit& edit) {
            return qstr(applyEdits(script, scriptEditsFor(test::run({script}), edit)));
        };
        const std::string script = head + "INSERT INTO t VALUES (1, 'a'), (2, 'b');\nSELECT * FROM t";
        QCOMPARE(edited(script, {Kind::SetCell, {}, 1, "s", "it's"}),
                 qstr(head + "INSERT INTO t VALUES (1, 'a'), (2, 'it''s');\nSELECT * FROM t"));
        QCOMPARE(edited(script, {Kind::RemoveRow, {}, 0}),
                 qstr(head + "INSERT INTO t VALUES (2, 'b');\nSELECT * FROM t"));
        QCOMPARE(edited(script, {Kind::AddRow}), qstr(head
                                                      + "INSERT INTO t VALUES (1, 'a'), (2, 'b');\nINSERT INTO t (id, "
                                                        "s) VALUES (3, NULL);\nSELECT * FROM t"));
        QCOMPARE(edited(head + "INSERT INTO t (id) VALUES (1);\n", {Kind::SetCell, {}, 0, "s", "x"}),
                 qstr(head + "INSERT INTO t (id, s) VALUES (1, 'x');\n"));
        QVERIFY_THROWS_EXCEPTION(SqlError, edited(script, {Kind::SetCell, {}, 0, "id", "seven"}));

        const Report written = test::run(
            {edited("SELECT p.id FROM p JOIN q ON q.p_id = p.id", {Kind::SetCell, {}, 0, "id", "77"}).toStdString()});
        QCOMPARE(test::codes(written, Severity::Info), "none");
        QCOMPARE(test::rowsText(written.sources.at(0).rows), "(2) (3) (77)");
        QCOMPARE(written.sources.at(1).rows->size, 5U);
    }
};

QTEST_GUILESS_MAIN(ImportTest)
#include "import_test.moc"
