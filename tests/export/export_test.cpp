#include "model/project/lesson.h"
#include "tests/support/fixtures.h"
#include "views/export/export_file.h"

#include <QTest>

#include <set>

using namespace joinlens;
using namespace joinlens::test;

namespace {

ExportSubject subjectOf(const Request& request)
{
    const auto report = std::make_shared<const Report>(run(request));
    const QueryReport& query = report->queries.back();
    return {report, &query, mostTellingJoin(query), query.matches.empty() ? nullptr : query.matches.data()};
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

    Progress m_progress;
    SqliteHost m_engine{m_progress};

private slots:
    void noTextOverlapsOrIsClipped()
    {
        std::map<std::string, Request> requests{{"2 tables", {longNamedJoins(2, false)}},
                                                {"20 tables", {longNamedJoins(20, false)}},
                                                {"a star", {longNamedJoins(20, true)}}};
        for (const std::shared_ptr<const Lesson>& lesson : lessons())
            requests[lesson->id] = lesson->requestFor(lesson->steps[0].query);
        QStringList flaws;
        std::set<std::size_t> drawn;
        for (auto& [name, request] : requests) {
            request.replaying = true;
            const ExportSubject subject = subjectOf(request);
            for (std::size_t kind = 0; kind < pictureNames.size(); ++kind) {
                const ExportOptions all{.picture = static_cast<PictureKind>(kind),
                                        .title = name,
                                        .legend = true,
                                        .sql = true,
                                        .keyTables = true};
                if (!whyNoPicture(subject, all.picture).empty())
                    continue;
                drawn.insert(kind);
                if (const QString flaw = firstFlaw(sheetOf(m_engine, subject, all)); !flaw.isEmpty())
                    flaws << qstr(name) + ", " + pictureNames[kind] + ": " + flaw;
            }
        }
        QVERIFY2(flaws.isEmpty(), qPrintable(flaws.join('\n')));
        QCOMPARE(drawn.size(), pictureNames.size());
    }

    void theSameInputGivesTheSameBytes()
    {
        for (const FileFormat format : {FileFormat::Svg, FileFormat::Png, FileFormat::Mermaid, FileFormat::Html}) {
            const auto bytes = [&] {
                return exportedBytes(m_engine, subjectOf({longNamedJoins(4, false)}), {.keyTables = true}, format);
            };
            QVERIFY(bytes() == bytes());
        }
    }

    void namesAndNotesStayText()
    {
        const ExportSubject subject =
            subjectOf({"SELECT * FROM `<i>` t LEFT JOIN u ON u.k = t.k -- note: <script>]\"x\nWHERE u.s = '<u>'"});
        for (const FileFormat format : {FileFormat::Svg, FileFormat::Mermaid, FileFormat::Html}) {
            const QString text =
                exportedBytes(m_engine, subject, {.title = "<em>", .sql = true, .keyTables = true}, format);
            QVERIFY(text.contains("script"));
            QCOMPARE(QRegularExpression(".{0,30}<(script|i|u|em)>").match(text).captured(), "");
        }
        QVERIFY(!exportedBytes(m_engine, subject, {}, FileFormat::Mermaid).contains("]\"x"));
    }

    void hiddenValuesAreInNoPicture()
    {
        const ExportSubject subject = subjectOf({"CREATE TABLE a (k TEXT, n INT); CREATE TABLE b (k TEXT, m INT); "
                                                 "INSERT INTO a VALUES ('Secret', 771), ('secret ', 772);"
                                                 "INSERT INTO b VALUES ('Secret', 1), ('Secret', 2); SELECT MAX(a.k), "
                                                 "SUM(a.n) FROM a LEFT JOIN b ON a.k = b.k WHERE b.m > 0"});
        const QRegularExpression value("(?i)secret|\\b(77[12]|1,54[23])\\b");
        for (const PictureKind kind :
             {PictureKind::Tree, PictureKind::Graph, PictureKind::Matching, PictureKind::Totals}) {
            for (const bool hidden : {false, true})
                QCOMPARE(
                    sheetOf(m_engine, subject, {.picture = kind, .sql = true, .keyTables = true, .hideValues = hidden})
                        .words()
                        .contains(value),
                    !hidden);
        }
        QVERIFY(
            !exportedBytes(m_engine, subject, {.sql = true, .keyTables = true, .hideValues = true}, FileFormat::Html)
                 .contains("ecret"));
    }
};

QTEST_MAIN(ExportTest)
#include "export_test.moc"
