#include "model/project/lesson.h"
#include "tests/support/fixtures.h"
#include "views/export/export_file.h"
#include "views/export/sheet.h"

#include <QTest>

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
};

QTEST_MAIN(ExportTest)
#include "export_test.moc"
