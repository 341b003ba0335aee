#include "app/cli/arguments.h"
#include "model/present/declared_keys.h"
#include "model/present/table_graph.h"
#include "model/project/document_file.h"
#include "model/project/lesson.h"
#include "tests/app/commands.h"
#include "views/export/export_file.h"
#include "views/export/page.h"
#include "views/export/sheet.h"

#include <QTest>
#include <QTextDocumentFragment>

#include <set>

using namespace joinlens;
using namespace joinlens::test;

namespace {

PictureSubject subjectOf(const DocumentContent& content)
{
    const SharedReport report = reportOn({.content = content, .mainAnswer = MainAnswer::Engine});
    return subjectOf(report, report->queries.back());
}

QByteArray exported(const PictureSubject& subject, const ExportOptions& options, const std::string& suffix)
{
    return exportFormatOf("a." + suffix).write(subject, options, Progress());
}

QString firstFlaw(const Picture& picture)
{
    std::vector<std::pair<QRectF, QString>> texts;
    for (const auto& shape : picture.shapes) {
        const auto* text = std::get_if<TextShape>(&shape);
        if (!text || text->text.trimmed().isEmpty())
            continue;
        const QRectF rect(text->baseline - QPointF(0, 8), QSizeF(text->width - 0.5, 9));
        if (!QRectF({}, picture.size).contains(rect))
            return "clipped: " + text->text;
        for (const auto& [other, words] : texts) {
            if (other.intersects(rect))
                return text->text + " overlaps " + words;
        }
        texts.emplace_back(rect, text->text);
    }
    return {};
}

std::string longNamedJoins(int tables, bool star)
{
    const auto name = [](int i) { return QString("quarterly_customer_subscription_snapshot_%1").arg(i); };
    QString sql = "SELECT SUM(" + name(0) + ".recognised_revenue_in_local_currency) FROM " + name(0);
    for (int i = 1; i < tables; ++i)
        sql += QString("\nLEFT JOIN %1 ON %1.billing_account_identifier = %2.parent_account_identifier_%3 AND "
                       "%1.valid_from <= %2.valid_until -- note: %4")
                   .arg(name(i), name(star ? 0 : i / 2), QString::number(i),
                        QString("a long note ").repeated(i % 3 * 9 + 1));
    return (sql + "\nWHERE " + name(tables - 1) + ".state_of_the_subscription = 'active'").toStdString();
}

// Eight tables refer to the film, each to a lookup of its own, and four of them are also equated with one another.
std::string seventeenTables()
{
    QString schema = "CREATE TABLE film (id INT PRIMARY KEY);\n";
    QString from = "film f";
    QStringList terms;
    for (int i = 0; i < 8; ++i) {
        schema += QString("CREATE TABLE film_credits_%1 (id INT PRIMARY KEY, film_id INT, credit_kind_id INT);\n"
                          "CREATE TABLE credit_kind_%1 (id INT PRIMARY KEY, label TEXT);\n")
                      .arg(i);
        from += QString(", film_credits_%1 c%1, credit_kind_%1 k%1").arg(i);
        terms << QString("f.id = c%1.film_id AND k%1.id = c%1.credit_kind_id AND k%1.label = 'kind %1'").arg(i);
        for (int other = 0; i < 4 && other < i; ++other)
            terms << QString("c%1.film_id = c%2.film_id").arg(i).arg(other);
    }
    return (schema + "SELECT MIN(f.id) FROM " + from + " WHERE " + terms.join(" AND ")).toStdString();
}

const std::string ferries = R"(
CREATE TABLE ports (id INT PRIMARY KEY, code TEXT UNIQUE, name TEXT);
CREATE TABLE trips (id INT PRIMARY KEY, port INT REFERENCES ports, code TEXT, fare INT);
CREATE TABLE signs (port INT, lang TEXT, words TEXT, PRIMARY KEY (port, lang));
CREATE TABLE logs (port INT);
INSERT INTO ports VALUES (1, 'a', 'Quarry'), (2, 'b', 'Saltpan');
INSERT INTO trips VALUES (1, 1, 'a', 771), (2, 1, 'x', 772), (3, 9, 'x', 773);
)";

}  // namespace

class ExportTest : public QObject {
    Q_OBJECT

private slots:
    void noTextOverlapsOrIsClipped()
    {
        std::map<std::string, DocumentContent> documents{{"2 tables", {longNamedJoins(2, false)}},
                                                         {"20 tables", {longNamedJoins(20, false)}},
                                                         {"a star", {longNamedJoins(20, true)}}};
        for (const std::shared_ptr<const Lesson>& lesson : lessons())
            documents[lesson->id] = lesson->contentFor(lesson->steps[0].query);
        QStringList flaws;
        std::set<const PictureKind*> drawn;
        for (const auto& [name, content] : documents) {
            const PictureSubject subject = subjectOf(content);
            for (const PictureKind* kind : pictureKinds()) {
                const ExportOptions all{.picture = kind, .title = name, .legend = true, .sql = true, .keyTables = true};
                if (!kind->whyNot(subject).empty())
                    continue;
                drawn.insert(kind);
                if (const QString flaw = firstFlaw(sheetOf(subject, all, Progress())); !flaw.isEmpty())
                    flaws << qstr(name) + ", " + qstr(kind->name) + ": " + flaw;
                if (!name.ends_with("tables") && kind != pictureKinds().front())
                    continue;
                ExportOptions onPaper = all;
                onPaper.paper = &papers.front();
                if (const QString flaw = firstFlaw(sheetOf(subject, onPaper, Progress())); !flaw.isEmpty())
                    flaws << qstr(name) + ", " + qstr(kind->name) + " on paper: " + flaw;
            }
        }
        QVERIFY2(flaws.isEmpty(), qPrintable(flaws.join('\n')));
        QCOMPARE(drawn.size(), pictureKinds().size());
    }

    void theSameInputGivesTheSameBytes()
    {
        for (const char* format : {"svg", "png", "mmd", "html"}) {
            const auto bytes = [&] {
                return exported(subjectOf({longNamedJoins(4, false)}), {.keyTables = true}, format);
            };
            QVERIFY(bytes() == bytes());
        }
    }

    void namesAndNotesStayText()
    {
        const PictureSubject subject =
            subjectOf({"SELECT * FROM `<i>` t LEFT JOIN u ON u.k = t.k -- note: <script>]\"x\nWHERE u.s = '<u>'"});
        for (const char* format : {"svg", "mmd", "html"}) {
            const QString text = exported(subject, {.title = "<em>", .sql = true, .keyTables = true}, format);
            QVERIFY(text.contains("script"));
            QCOMPARE(QRegularExpression(".{0,30}<(script|i|u|em)>").match(text).captured(), "");
        }
        QVERIFY(!exported(subject, {}, "mmd").contains("]\"x"));
    }

    void hiddenValuesAreInNoPicture()
    {
        const PictureSubject subject = subjectOf({"CREATE TABLE a (k TEXT, n INT); CREATE TABLE b (k TEXT, m INT); "
                                                  "INSERT INTO a VALUES ('Secret', 771), ('secret ', 772);"
                                                  "INSERT INTO b VALUES ('Secret', 1), ('Secret', 2); SELECT MAX(a.k), "
                                                  "SUM(a.n) FROM a LEFT JOIN b ON a.k = b.k WHERE b.m > 0"});
        const QRegularExpression value("(?i)secret|\\b(77[12]|1,54[23])\\b");
        for (const char* kind : {"tree", "graph", "matching", "totals"}) {
            for (const bool hidden : {false, true})
                QCOMPARE(sheetOf(subject,
                                 {.picture = pictureNamed(kind), .sql = true, .keyTables = true, .hideValues = hidden},
                                 Progress())
                             .words()
                             .contains(value),
                         !hidden);
        }
        QVERIFY(!exported(subject, {.sql = true, .keyTables = true, .hideValues = true}, "html").contains("ecret"));
    }

    void aPipelineIsExportedWithoutItsSecrets()
    {
        PictureSubject subject = subjectOf({R"(
CREATE SOURCE CONNECTOR feed WITH ('password' = 'Secret');
CREATE STREAM A (K INT KEY, X STRING) WITH (KAFKA_TOPIC='a', VALUE_FORMAT='JSON');
CREATE STREAM `<i>` AS SELECT * FROM A PARTITION BY X;
INSERT INTO A VALUES (1, 'Private');
INSERT INTO A SELECT K, X FROM `<i>` WHERE K < 0 PARTITION BY K;)"});
        subject.followedRecord = 0;
        ExportOptions options{.picture = pictureNamed("pipeline"), .legend = true, .sql = true};
        const Picture sheet = sheetOf(subject, options, Progress());
        QCOMPARE(firstFlaw(sheet), "");
        QVERIFY(sheet.words().contains("key 'Private': 1") && sheet.words().contains("CREATE STREAM A"));
        QVERIFY(exported(subject, options, "mmd").contains("n0 -.->|\"repartition\"| n1\n"));
        QVERIFY(exported(subject, options, "mmd").contains("n2 --> n0\n"));
        options.hideValues = true;
        for (const char* format : {"svg", "mmd", "html"})
            QCOMPARE(QRegularExpression("Secret|Private|<i>").match(exported(subject, options, format)).captured(), "");
    }

    void aFindingKeepsItsWordsWhenItsValuesAreHidden()
    {
        const PictureSubject subject =
            subjectOf({"CREATE TABLE a (name TEXT); CREATE TABLE b (name TEXT); INSERT INTO a VALUES ('Secret'); "
                       "INSERT INTO b VALUES ('secret'); SELECT 1 FROM a JOIN b ON a.name = b.name"});
        const QString shown = calloutsOf(*subject.query, DataValues::Shown).at(0).message;
        const QString hidden = calloutsOf(*subject.query, DataValues::Hidden).at(0).message;
        QVERIFY2(shown.contains("Secret") && shown.contains("case"), qPrintable(shown));
        QVERIFY2(!hidden.contains("ecret") && hidden.contains("case"), qPrintable(hidden));
    }

    void aCalloutWithoutValuesSaysWhatIsWrong_data()
    {
        QTest::addColumn<QString>("query");
        QTest::addColumn<QString>("words");
        QTest::newRow("a loss") << "SELECT SUM(t.fare) FROM trips t JOIN ports p ON p.id = t.port"
                                << "That lowers SUM(t.fare).";
        QTest::newRow("an error in the text") << "SELECT p.nmae FROM ports p"
                                              << "nmae";
        QTest::newRow("an error in the data") << "SELECT CAST(p.name AS INT) FROM ports p"
                                              << "CAST(p.name AS INT)";
    }

    void aCalloutWithoutValuesSaysWhatIsWrong()
    {
        QFETCH(const QString, query);
        QFETCH(const QString, words);
        const PictureSubject subject = subjectOf({ferries + query.toStdString()});
        const QString message = calloutsOf(*subject.query, DataValues::Hidden).at(0).message;
        QVERIFY2(message.contains(words) && !message.contains(QRegularExpression("Quarry|773")), qPrintable(message));
    }

    void seventeenTablesFitAPage()
    {
        const PictureSubject subject = subjectOf({.script = seventeenTables(), .generatedRows = false});
        for (const auto& [kind, paper] : {std::pair("tree", "letter"), {"graph", "a4"}}) {
            const ExportOptions options{
                .picture = pictureNamed(kind), .structureOnly = true, .paper = paperNamed(paper)};
            const Picture page = sheetOf(subject, options, Progress());
            QCOMPARE(firstFlaw(page), "");
            QCOMPARE(page.words().count("key: id"), 17);
            QVERIFY(smallestPoints(page, *options.paper) >= 7);
            const QString pdf = QString::fromLatin1(exportFormatOf("a.pdf").encode(page, options));
            const QRegularExpressionMatch box = QRegularExpression(R"(MediaBox \[0 0 (\d+)\S* (\d+))").match(pdf);
            const std::set sides{box.captured(1).toInt(), box.captured(2).toInt()};
            QCOMPARE(sides, kind == std::string("tree") ? (std::set{612, 792}) : (std::set{595, 842}));
            QCOMPARE(pdf.count("MediaBox"), 1);
        }
    }

    void textThatMustGetTooSmallIsReported()
    {
        const auto notice = [](int tables) {
            return exportFile(subjectOf({.script = longNamedJoins(tables, true), .generatedRows = false}),
                              {.paper = &papers.front()}, scratchPath("page.svg"), Progress());
        };
        QCOMPARE(notice(3), "");
        QVERIFY(qstr(notice(40)).contains("hard to read"));
    }

    void onlyEqualitiesThatFollowAreLeftOut()
    {
        const auto left = [](const std::string& from) {
            const PictureSubject subject = subjectOf({ferries + "SELECT 1 FROM " + from});
            QStringList conditions;
            for (const GraphEdge& edge : withoutImpliedEdges(tableGraphOf(*subject.query)).edges)
                conditions << qstr(edge.condition);
            return conditions.join("; ");
        };
        QCOMPARE(left("trips t JOIN logs l ON l.port = t.port JOIN ports p ON p.id = t.port AND p.id = l.port"),
                 "p.id = t.port; p.id = l.port");
        QCOMPARE(left("trips t JOIN logs l ON l.port = t.port LEFT JOIN ports p ON p.id = t.port AND p.id = l.port"),
                 "l.port = t.port; p.id = t.port; p.id = l.port");
        QCOMPARE(left("trips t JOIN logs l ON l.port = t.fare JOIN ports p ON p.id = t.port AND p.id = l.port"),
                 "l.port = t.fare; p.id = t.port; p.id = l.port");
    }

    void cardinalityFollowsFromKeys_data()
    {
        QTest::addColumn<QString>("from");
        QTest::addColumn<QString>("expected");
        const auto row = [](const char* from, const char* expected) { QTest::newRow(from) << from << expected; };
        row("trips t JOIN ports p ON p.id = t.port", "N:1 by a foreign key");
        row("ports p LEFT JOIN trips t ON t.code = p.code", "1:N");
        row("ports p JOIN trips t ON t.id = p.id", "1:1");
        row("trips t JOIN ports p ON p.id >= t.port", "N:M");
        row("trips t JOIN ports p ON p.id = t.port OR p.code = t.code", "N:M");
        row("trips t JOIN ports p ON lower(p.code) = t.code", "N:M");
        row("trips t JOIN ports p ON p.code = t.code COLLATE NOCASE", "N:M");
        row("trips t JOIN ports p ON p.code IS NOT DISTINCT FROM t.code", "N:M");
        row("trips t JOIN ports p ON p.id = t.port + length(p.name)", "N:M");
        row("trips t JOIN signs s ON s.port = t.port", "N:M");
        row("trips t JOIN signs s ON s.port = t.port AND s.lang = 'en'", "N:1");
        row("logs l JOIN ports p ON p.id = l.port", "?:1");
        row("ports p JOIN (SELECT port FROM logs GROUP BY port) g ON g.port = p.id", "1:1");
        row("ports p JOIN (SELECT port FROM trips GROUP BY port, code) g ON g.port = p.id", "1:N");
        row("ports p JOIN (SELECT port FROM trips GROUP BY ROLLUP (port, code)) g ON g.port = p.id", "1:N");
        row("ports p JOIN (SELECT id FROM trips UNION ALL SELECT id FROM trips) g ON g.id = p.id", "1:N");
        row("trips t JOIN ports p ON p.id = t.port JOIN trips u ON u.id = t.id", "1:1");
        row("trips t JOIN ports p ON p.id = t.port JOIN trips u ON u.id = p.id", "N:1");
    }

    void cardinalityFollowsFromKeys()
    {
        QFETCH(const QString, from);
        QFETCH(const QString, expected);
        const SharedReport report =
            reportOn({.content = {ferries + "SELECT 1 FROM " + from.toStdString()}, .depth = Depth::Analysis});
        const QueryReport& query = report->queries.back();
        const DeclaredCardinality found = declaredCardinality(query, query.query().joins.ids().back());
        QCOMPARE(qstr(found.text()) + (found.byForeignKey ? " by a foreign key" : ""), expected);
    }

    void theStructureIsTheSameWhateverTheRowsAre()
    {
        const std::string declarations = ferries.substr(0, ferries.find("INSERT"));
        const std::string query = "SELECT SUM(t.fare) FROM trips t JOIN ports p ON p.id = t.port "
                                  "LEFT JOIN signs s ON s.port = p.id WHERE s.lang = 'en'";
        const PictureSubject filled = subjectOf({ferries + query});
        const PictureSubject generated = subjectOf({declarations + query});
        for (const char* kind : {"tree", "graph"}) {
            for (const char* format : {"svg", "mmd", "html"}) {
                const ExportOptions options{.picture = pictureNamed(kind), .legend = true, .structureOnly = true};
                const QString text = exported(filled, options, format);
                QCOMPARE(text, exported(generated, options, format));
                QVERIFY(text.contains(QRegularExpression("N(:|#58;)1|1(:|#58;)N")) && text.contains("port, lang"));
                QCOMPARE(QRegularExpression(R"(\d rows?\b|matched|generated)").match(text).captured(), "");
            }
        }
        QVERIFY(exported(filled, {.structureOnly = true}, "svg").contains("acts as INNER"));
    }

    void aWorkspaceGivesItsTitleFoldsAndOptions()
    {
        const std::string path = scratchFile("review.joinlens", R"({"format": 1,
            "script": "WITH paid AS (SELECT * FROM a JOIN inside USING (k)) SELECT * FROM paid JOIN c USING (k);",
            "folds": {"a/paid/0": "folded"},
            "export": {"title": "For Monday", "paper": "letter", "theme": "dark", "scale": 2, "footer": false}})");
        const auto exported = [&path](const QStringList& options) {
            call(QStringList{"export", qstr(path), "-o", qstr(scratchPath("review.svg"))} + options);
            return qstr(readFile(scratchPath("review.svg")));
        };
        const QString page = R"(width="816" height="1056")";
        const QString svg = exported({});
        QVERIFY(svg.contains("For Monday") && svg.contains(page));
        QVERIFY(svg.contains("paid") && !svg.contains("inside") && !svg.contains("dialect"));
        const QString overruled = exported({"--title", "", "--paper", "none", "--footer"});
        QVERIFY(!overruled.contains("For Monday") && !overruled.contains(page) && overruled.contains("dialect"));

        const QJsonValue written = parseJson(readFile(path));
        DocumentFile document = openDocument(path);
        saveDocument(document, path);
        for (const char* field : {"format", "folds", "export"})
            QCOMPARE(parseJson(readFile(path))[field], written[field]);
    }

    void whatCannotBeHonouredIsRefused()
    {
        const QString source = script(qstr(ferries) + "SELECT SUM(t.fare) FROM trips t JOIN ports p ON p.id = t.port");
        const std::vector<std::pair<QStringList, QString>> refusals{
            {{"--structure-only", "--picture", "totals", "-o", qstr(scratchPath("no.svg"))}, "made of rows"},
            {{"--structure-only", "--picture", "matching", "-o", qstr(scratchPath("no.html"))}, "made of rows"},
            {{"--paper", "a4", "-o", qstr(scratchPath("no.mmd"))}, "no pages"},
            {{"--hide-values", "-o", qstr(scratchPath("no.sql"))}, "holds rows"},
            {{"--finding", "2", "-o", qstr(scratchPath("no.sql"))}, "only 1"},
            {{"-o", source}, "not overwritten"}};
        for (const auto& [options, why] : refusals) {
            const Outcome outcome = call(QStringList{"export", source} + options);
            QVERIFY2(outcome.status == 2 && outcome.errors.contains(why), qPrintable(outcome.errors));
        }
        QVERIFY_THROWS_EXCEPTION(UsageError,
                                 call({"export", source, "-o", "a.svg", "--structure-only", "--key-tables"}));
        QVERIFY_THROWS_EXCEPTION(UsageError, call({"export", source, "-o", "a.pdf", "--paper", "a3"}));
    }

    void theHtmlReportHasTheFixesAndTheResult()
    {
        const PictureSubject subject = subjectOf({ferries.substr(0, ferries.size() - 1)
                                                  + " SELECT p.name, SUM(t.fare) AS takings FROM trips t JOIN ports p "
                                                    "ON p.id = t.port AND t.fare <> 0 GROUP BY 1"});
        const QString html = exported(subject, {}, "html");
        QVERIFY(html.contains("<ins>+ SELECT p.name, SUM(t.fare) AS takings FROM trips t LEFT JOIN ports p"));
        QVERIFY(html.contains("1,543 → 2,316") && html.contains("<td>Quarry</td><td>1543</td>"));
        const QString hidden = exported(subject, {.hideValues = true}, "html");
        QVERIFY(hidden.contains("<ins>+ SELECT") && hidden.contains("1 row of name, takings"));
        QVERIFY(hidden.contains("Rows: 1 → 2 · SUM(t.fare) changes"));
        QCOMPARE(
            QRegularExpression(R"(Quarry|1,?543|2,316|\b77[123]\b[^.])").match(hidden.section("</svg>", -1)).captured(),
            "");
    }

    // The patterns are those that Mermaid's lexer and its Markdown take for something other than text.
    void aMermaidLabelStaysText()
    {
        const QRegularExpression markup(R"re(direction\s+(TB|TD|BT|RL|LR)|\[\x22(\d+[.)]|\+) |www\.|\x{FB02}°)re",
                                        QRegularExpression::UseUnicodePropertiesOption);
        for (const QString words :
             {"direction TB", "the direction\u00A0LR", "1. first", "+ more", "www.example.com", "\uFB02°lt¶ß"}) {
            const PictureSubject subject = subjectOf({"SELECT * FROM `" + words.toStdString() + "`"});
            QString text = exported(subject, {.title = words.toStdString()}, "mmd");
            QCOMPARE(markup.match(text).captured(), "");
            text = text.section("\"", 1, 1).replace(QRegularExpression("#(\\d+;)"), "&#\\1");
            QCOMPARE(QTextDocumentFragment::fromHtml(text).toPlainText(), words.simplified());
        }
    }
};

QTEST_MAIN(ExportTest)
#include "export_test.moc"
