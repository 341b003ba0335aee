#include "tests/support/data_files.h"

#include <QTest>

#include <zip.h>

using namespace joinlens;
using namespace joinlens::test;

namespace {

std::string workbook(const std::vector<std::pair<std::string, std::string>>& parts)
{
    const std::string path = test::scratchPath("book.xlsx");
    zip_t* archive = zip_open(path.c_str(), ZIP_CREATE | ZIP_TRUNCATE, nullptr);
    for (const auto& [name, xml] : parts)
        zip_file_add(archive, name.c_str(), zip_source_buffer(archive, xml.data(), xml.size(), 0), 0);
    zip_close(archive);
    return path;
}

/// Its one column is called v. The cells' style 1 has this format.
std::string column(const std::vector<std::string>& cells, const std::string& format = "General")
{
    std::string rows = R"(<row><c t="str"><v>v</v></c></row>)";
    for (const std::string& cell : cells)
        rows += "<row>" + cell + "</row>";
    return workbook({
        {"_rels/.rels", R"(<R><r Id="a" Type="x/officeDocument" Target="/main/b.xml"/></R>)"},
        {"main/b.xml", R"(<w xmlns:r="r"><calcPr fullCalcOnLoad="1"/><sheet name="S" r:id="a"/></w>)"},
        {"main/_rels/b.xml.rels",
         R"(<R><r Id="a" Target="../s%201.xml"/><r Type="x/styles" Target="look.xml"/><r Type="x/sharedStrings" Target="words.xml"/></R>)"},
        {"main/words.xml", "<sst><si><t>4.10</t></si></sst>"},
        {"main/look.xml",
         "<s><numFmt numFmtId='164' formatCode='" + format + "'/><cellXfs><xf/><xf numFmtId='164'/></cellXfs></s>"},
        {"s 1.xml", "<w>" + rows + "</w>"},
    });
}

QString valuesOf(const std::string& path)
{
    return answer("SELECT v FROM book", {{path}});
}

}  // namespace

class WorkbookTest : public QObject {
    Q_OBJECT

private slots:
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
        QCOMPARE(tableText(tables.at(0)), "zip,day,sum ('00815', '2024-01-31', 0.3) ('52100', NULL, 2)");
    }

    void aWorkbookOfGigabytesIsRefusedUnread()
    {
        std::string bytes =
            readFile(workbook({{"xl/workbook.xml", "<workbook/>"}, {"xl/_rels/workbook.xml.rels", "<r/>"}}));
        constexpr std::size_t highByteOfUnpackedSize = 27;  // In an entry of a zip file's directory.
        bytes.at(bytes.find("PK\1\2") + highByteOfUnpackedSize) = '\xF0';
        const Inputs inputs = InputCache().load({"", {}, {{scratchFile("huge.xlsx", bytes)}}}, Progress());
        QVERIFY2(qstr(inputs.problems.at(0).message).contains("unpacks to more than 1 GB"),
                 inputs.problems[0].message.c_str());
    }

    void aFormatSaysWhatANumberMeans_data()
    {
        QTest::addColumn<QString>("format");
        QTest::addColumn<QString>("value");
        for (const char* format : {"General", R"(#,##0.00\ _D_M)", R"(0.00 "days")", "[Red]0.0;[Blue]-0.0", "0.00E+00",
                                   "0 USD", "[$-x-sysdate]0*d"})
            QTest::newRow(format) << format << "(61.25)";
        QTest::newRow("elapsed") << "[h]:mm:ss.0"
                                 << "('1470:00:00')";
        QTest::newRow("a clock that hides days") << "h:mm"
                                                 << "('1470:00:00')";
        QTest::newRow("date") << "[$-409]d-mmm-yy;@"
                              << "('1900-03-01 06:00:00')";
        QTest::newRow("month") << "mmmm"
                               << "('1900-03-01 06:00:00')";
    }

    void aFormatSaysWhatANumberMeans()
    {
        QFETCH(const QString, format);
        QFETCH(const QString, value);
        QCOMPARE(valuesOf(column({"<c s='1'><v>61.25</v></c>"}, format.toStdString())), value);
    }

    void textCellsAreTextAndNumberCellsAreNumbers()
    {
        QCOMPARE(valuesOf(column({"<c t='s'><v>0</v></c>", "<c t='inlineStr'><v>9</v><is><t>4.1</t></is></c>"})),
                 "('4.10') ('4.1')");
        QCOMPARE(valuesOf(column({"<c><v>1.625</v></c>", "<c t='e'><v>#N/A</v></c>", "<c><v>1E-3</v></c>"})),
                 "(1.625) (NULL) (0.001)");
        const std::string mixed = column({"<c><v>1</v></c>", "<c t='s'><v>0</v></c>"});
        QCOMPARE(valuesOf(mixed), "('1') ('4.10')");
        VERIFY_SAYS(noticesOn({{mixed}}), "book.xlsx:3: the column v is read as text");
        QCOMPARE(answer("CREATE TABLE book (v DECIMAL); SELECT sum(v) FROM book", {{mixed}}), "(5.10)");
    }

    void aFormulaWithoutAResultIsNoticed()
    {
        const std::string unsaved = column({"<c><v>1</v></c>", "<c r='A3'><f>1+1</f><v/></c><c><v>5</v></c>"});
        QCOMPARE(valuesOf(unsaved), "(1) (NULL)");
        VERIFY_SAYS(noticesOn({{unsaved}}), "book.xlsx[S]:A3: this formula has no saved result");
        VERIFY_SAYS(noticesOn({{column({"<c r='A2'><f>1+1</f><v>0</v></c>"})}}), "may never have been computed");
    }

    void aStrayCellCostsOneColumn()
    {
        std::vector<std::string> cells(20'000, "<c><v>1</v></c>");
        cells.back() += "<c r='XFD9' t='str'><v>note</v></c>";
        QCOMPARE(answer("SELECT sum(v), max(column16384) FROM book", {{column(cells)}}), "(20000, 'note')");
    }

    void damageAndOtherZipFilesAreNamed()
    {
        VERIFY_SAYS(valuesOf(column({"<c r='A2' t='s'><v>7</v></c>"})), "lacks the text of cell A2");
        VERIFY_SAYS(valuesOf(workbook({{"content.xml", "<x/>"}})), "OpenDocument");
        VERIFY_SAYS(valuesOf(workbook({{"a.csv", "a"}})), "zip archive");
    }
};

QTEST_GUILESS_MAIN(WorkbookTest)
#include "workbook_test.moc"
