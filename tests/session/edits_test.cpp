// One session through many edits. Its reports must be those of a fresh session, and made with less work.

#include "model/present/output.h"
#include "tests/support/case_files.h"
#include "tests/support/fixtures.h"

#include <QRegularExpression>
#include <QTest>
#include <fmt/core.h>

#include <random>

using namespace joinlens;
using test::qstr;

namespace {

int scaled(int count)
{
    const int percent = qEnvironmentVariableIntValue("JOINLENS_PERCENT");
    return percent > 0 ? count * percent / 100 : count;
}

/// Its JSON, and what only the window shows.
QString everythingIn(const Report& report)
{
    std::string text = jsonOf(report, {});
    for (const Diagnostic& diagnostic : report.diagnostics()) {
        text += fmt::format("\n{} at {}-{}", diagnostic.code, diagnostic.range.begin, diagnostic.range.end);
        for (const Fix& fix : diagnostic.fixes)
            text += "\n" + fix.preview;
    }
    for (const QueryReport& query : report.queries) {
        if (!query.summary)
            continue;
        for (const auto& [step, rows] : query.summary->rows)
            text += fmt::format("\n{}: {}", stepName(query.query(), step), rows);
        for (const auto& [id, join] : query.summary->joins)
            text += "\n" + test::rowsText(join.keyTable, false).toStdString();
        for (const auto& [stage, tested] : query.summary->subqueries)
            text += "\n" + test::rowsText(tested.summary.keyTable, false).toStdString();
    }
    return qstr(text);
}

/// Empty if a fresh session gives the same.
QString differenceFromFresh(const Report& report, const Request& request)
{
    const QString kept = everythingIn(report);
    const QString fresh = everythingIn(*reportOn(request));
    if (kept == fresh)
        return {};
    const qsizetype place = std::ranges::mismatch(kept, fresh).in1 - kept.begin();
    const qsizetype start = std::max<qsizetype>(place - 200, 0);
    return "\nkept:  " + kept.mid(start, 400) + "\nfresh: " + fresh.mid(start, 400) + "\n"
           + qstr(request.content.script);
}

#define VERIFY_AS_IF_FRESH(report, request)                                                                            \
    do {                                                                                                               \
        const QString difference = differenceFromFresh(report, request);                                               \
        QVERIFY2(difference.isEmpty(), qPrintable(difference));                                                        \
    } while (false)

/// A session, and what it says that it is doing.
class Editor {
public:
    SharedReport show(const Request& request)
    {
        m_activities.clear();
        const Progress progress([this](const std::string& activity) { m_activities << qstr(activity); });
        return m_session.report(request, progress, {});
    }
    void cancelAt(const Request& request, const QString& activity)
    {
        Progress* running = nullptr;
        Progress progress([&](const std::string& current) {
            if (qstr(current).startsWith(activity))
                running->cancel();
        });
        running = &progress;
        try {
            m_session.report(request, progress, {});
        } catch (const Interrupted&) {
            ++cancelled;
        }
    }

    /// Those of the last report that go through rows.
    QStringList work() const
    {
        return m_activities.filter(QRegularExpression("^(Joining|Filtering|Grouping|Sorting|Following|Examining)"));
    }
    QString joins() const { return m_activities.filter("Joining").join(", "); }
    std::size_t keptBytes() const { return m_session.keptBytes(); }

    int cancelled = 0;

private:
    Session m_session;
    QStringList m_activities;
};

std::string csvOf(const std::string& header, int rows, const std::function<std::string(int)>& line)
{
    std::string text = header + "\n";
    for (int row = 0; row < rows; ++row)
        text += line(row) + "\n";
    return text;
}

/// With lost rows, repeated rows, NULL keys and near misses. `version` changes the fares, and the size of their file.
std::vector<DataFile> taxiFiles(int trips, int version = 0)
{
    const auto trip = [=](int n) {
        const std::string rider = n % 11 == 0 ? "" : std::to_string(n * 7 % (trips / 3));
        return fmt::format("{},{},{}{},{}", n, rider, n % 9 == 0 ? "p" : "P", n % 13, (n * 5 + version) % 40);
    };
    const auto rider = [](int n) { return fmt::format("{},{},rider{}", n, n % 7, n); };
    const auto rating = [=](int n) { return fmt::format("{},{}", n * n % trips, n % 5); };
    const auto cab = [](int n) { return fmt::format("P{},{}", n, n % 3); };
    const auto zone = [](int n) { return fmt::format("{},{}", n, n == 2 ? "\"\"" : fmt::format("zone{}", n)); };
    return {{test::scratchFile("trips.csv", csvOf("id,rider,plate,fare", trips + version, trip))},
            {test::scratchFile("riders.csv", csvOf("id,zone,name", trips / 4, rider))},
            {test::scratchFile("ratings.csv", csvOf("trip,stars", trips, rating))},
            {test::scratchFile("cabs.csv", csvOf("plate,seats", 12, cab))},
            {test::scratchFile("zones.csv", csvOf("id,name", 5, zone))}};
}

/// A script in which each part is one of several.
class ChangingScript {
public:
    explicit ChangingScript(std::mt19937& random) : m_random(random), m_chosen(parts().size()) {}

    void changeOnePart()
    {
        const std::size_t part = m_random() % parts().size();
        m_chosen[part] = m_random() % parts()[part].size();
    }
    void changeSpacing() { m_spacing = m_random(); }

    std::string text() const
    {
        const std::array gaps{"  ", "\n", " /* é */ ", " -- joinlens: ignore rows-lost\n"};
        std::mt19937 spacing(m_spacing);
        std::string script;
        for (std::size_t part = 0; part < m_chosen.size(); ++part) {
            for (const char c : parts()[part][m_chosen[part]] + " ")
                script += c == ' ' && spacing() % 12 == 0 ? gaps[spacing() % gaps.size()] : std::string(1, c);
        }
        return script;
    }

private:
    static const std::vector<std::vector<std::string>>& parts()
    {
        static const std::vector<std::vector<std::string>> all{
            {"", "SELECT 1;", "CREATE TABLE other (x INT); SELECT * FROM other;",
             "CREATE TABLE cabs (plate TEXT COLLATE NOCASE, seats INT);",
             "CREATE TABLE trips (id INT PRIMARY KEY, rider INT, plate TEXT, fare DECIMAL(6,2));",
             "DELETE FROM ratings WHERE stars = 1;", "UPDATE trips SET fare = fare + 1 WHERE id < 9;"},
            {"CREATE TABLE tips (trip INT, tip INT); INSERT INTO tips VALUES (1, 5), (2, 6), (2, 7);",
             "CREATE TABLE tips (trip INT, tip INT); INSERT INTO tips VALUES (1, 5), (3, 6), (2, 0);",
             "CREATE TABLE tips AS SELECT trip, stars AS tip FROM ratings WHERE stars > 2;",
             "CREATE VIEW tips AS SELECT id AS trip, fare AS tip FROM trips WHERE fare > 30;"},
            {"WITH", "WITH unused AS (SELECT * FROM zones a JOIN zones b ON a.id < b.id),"},
            {"rated AS (SELECT trip, stars FROM ratings)", "rated AS (SELECT trip, stars FROM ratings WHERE stars > 1)",
             "rated AS (SELECT trip, max(stars) AS stars FROM ratings GROUP BY trip)",
             "rated AS (SELECT trip, min(stars) AS stars FROM ratings GROUP BY trip)",
             "rated AS (SELECT trip, stars FROM ratings UNION SELECT trip, tip FROM tips)",
             "rated AS (SELECT trip, stars FROM ratings UNION ALL SELECT trip, tip FROM tips)",
             "rated AS (SELECT trip, rank() OVER (PARTITION BY trip ORDER BY stars) AS stars FROM ratings)",
             "rated AS (SELECT trip, rank() OVER (PARTITION BY trip ORDER BY stars DESC) AS stars FROM ratings)",
             "rated AS (SELECT trip, stars, 1 / (stars - 2) AS fails FROM ratings)"},
            {"SELECT z.name, count(*), sum(t.fare)", "SELECT z.name, sum(t.fare), avg(g.stars)",
             "SELECT upper(z.name), sum(t.fare + 1) AS total", "SELECT z.name, sum(DISTINCT t.fare), count(g.trip)",
             "SELECT DISTINCT count(*) > 3", "SELECT z.name, sum(t.fare) FILTER (WHERE g.stars > 1)",
             "SELECT z.name, sum(sum(t.fare)) OVER (ORDER BY z.name)"},
            {"FROM trips t"},
            {"JOIN riders r ON r.id = t.rider", "LEFT JOIN riders r ON r.id = t.rider", "JOIN riders r ON r.id = t.id",
             "FULL JOIN riders r ON r.id = t.rider AND r.zone > 1", "JOIN riders r ON r.id = 60 / t.fare"},
            {"LEFT JOIN rated g ON g.trip = t.id", "JOIN rated g ON g.trip = t.id",
             "LEFT JOIN rated g ON g.stars = t.id",
             "LEFT JOIN LATERAL (SELECT * FROM rated WHERE trip = t.id ORDER BY stars LIMIT 1) g ON true",
             "LEFT JOIN LATERAL (SELECT * FROM rated WHERE trip = t.id ORDER BY stars LIMIT 2) g ON true"},
            {"JOIN cabs c ON c.plate = t.plate", "JOIN cabs c ON c.plate = upper(t.plate)", "",
             "RIGHT JOIN cabs c USING (plate)"},
            {"LEFT JOIN zones z ON z.id = r.zone", "JOIN zones z ON z.id = r.zone", ", zones z"},
            {"", "WHERE t.fare > 10", "WHERE t.fare > 20", "WHERE t.fare <> 0", "WHERE g.stars > 1",
             "WHERE z.id = r.zone AND t.fare > 0", "WHERE z.name IS NULL", "WHERE t.id IN (SELECT trip FROM tips)",
             "WHERE t.id NOT IN (SELECT trip FROM tips)", "WHERE EXISTS (SELECT 1 FROM tips WHERE trip = t.id)",
             "WHERE EXISTS (SELECT 1 FROM tips WHERE tip = t.id)", "WHERE 1 / t.fare >= 0",
             "WHERE t.fare > (SELECT avg(fare) FROM trips u WHERE u.rider = t.rider)"},
            {"GROUP BY z.name", "GROUP BY z.name, r.zone", "GROUP BY ROLLUP (z.name)"},
            {"", "HAVING count(*) > 2", "HAVING count(*) > 5"},
            {"", "ORDER BY 1", "ORDER BY 1 DESC", "ORDER BY 1 NULLS FIRST LIMIT 2", "ORDER BY 1 LIMIT 2 OFFSET 1"}};
        return all;
    }

    std::mt19937& m_random;
    std::vector<std::size_t> m_chosen;
    std::mt19937::result_type m_spacing = 0;
};

const std::string taxiJoins = "FROM trips t JOIN riders r ON r.id = t.rider LEFT JOIN ratings g ON g.trip = t.id "
                              "LEFT JOIN zones z ON z.id = r.zone ";
const std::string taxiQuery = "SELECT z.name, count(*), sum(t.fare) " + taxiJoins
                              + "WHERE t.fare > 10 AND t.id NOT IN (SELECT seats FROM cabs) GROUP BY z.name";

std::string replaced(const std::string& text, const QString& old, const QString& by)
{
    return qstr(text).replace(old, by).toStdString();
}

}  // namespace

class EditsTest : public QObject {
    Q_OBJECT

    std::vector<DataFile> m_files;

    Request inWindow(const std::string& script) const
    {
        return {.content = {.script = script, .files = m_files},
                .depth = Depth::Everything,
                .focus = static_cast<int>(script.size())};
    }

private slots:
    // So many that each join of two large tables is announced.
    void init() { m_files = taxiFiles(600); }

    void randomEditsGiveTheReportsOfAFreshSession()
    {
        std::mt19937 random(qEnvironmentVariableIntValue("JOINLENS_SEED"));
        m_files = taxiFiles(60);
        ChangingScript script(random);
        Editor editor;
        Request settings;
        int withRows = 0;
        const int edits = scaled(400);
        for (int edit = 0; edit < edits; ++edit) {
            const auto kind = random() % 40;
            if (kind == 0)
                m_files = taxiFiles(60, edit + 1);
            else if (kind == 1)
                settings.content.maxRows = random() % 3 == 0 ? 70 : defaultMaxRows;
            else if (kind == 2)
                settings.content.dialect =
                    std::array{standardDialect(), duckdbDialect(), oracleDialect()}[random() % 3];
            else if (kind < 16)
                script.changeSpacing();
            else
                script.changeOnePart();
            Request request = inWindow(script.text());
            request.content.maxRows = settings.content.maxRows;
            request.content.dialect = settings.content.dialect;
            if (random() % 10 == 0)
                request.content.script.resize(random() % request.content.script.size());
            if (random() % 10 == 0)
                editor.cancelAt(request, random() % 2 == 0 ? "Following" : "Examining");

            const SharedReport report = editor.show(request);
            VERIFY_AS_IF_FRESH(*report, request);
            withRows += !report->queries.empty() && report->queries.back().result() ? 1 : 0;
        }
        QVERIFY(withRows > edits / 4);
    }

    // Neighbours there share their tables, and differ in just the things that a fingerprint might overlook.
    void theCasesGiveTheSameInOneSession()
    {
        for (const QString name :
             {"evaluation", "values", "collations", "join_kinds", "lost_and_repeated", "findings"}) {
            const std::vector<test::Case> cases = test::casesIn(TESTS_FOLDER "/cases/" + name + ".cases");
            Editor editor;
            for (int i = 0; i < std::min<int>(scaled(static_cast<int>(cases.size())), std::ssize(cases)); ++i) {
                Request request{.content = {.script = (cases[i].setup + cases[i].sql).toStdString()}};
                const auto named = QRegularExpression("-- dialect: (.*)").match(qstr(request.content.script));
                request.content.dialect = dialectNamed(named.captured(1).toStdString());
                editor.show(request);
                request.content.script.insert(0, "-- An edit.\n");
                VERIFY_AS_IF_FRESH(*editor.show(request), request);
            }
        }
    }

    void spacesCommentsAndOtherStatementsTouchNoRows()
    {
        Editor editor;
        const QString first = everythingIn(*editor.show(inWindow(taxiQuery)));
        QVERIFY(first.contains("\nRows: "));
        QVERIFY(editor.work().contains("Examining the joins"));
        for (const std::string& edited :
             {replaced(taxiQuery, " ", "\n  "), "/* Fares. */ " + taxiQuery, replaced(taxiQuery, "sum(", "SUM( "),
              "CREATE TABLE other (x INT); SELECT 1; " + taxiQuery}) {
            VERIFY_AS_IF_FRESH(*editor.show(inWindow(edited)), inWindow(edited));
            QCOMPARE(editor.work(), QStringList());
        }
    }

    void onlyWhatFollowsAnEditIsRunAgain_data()
    {
        QTest::addColumn<QString>("old");
        QTest::addColumn<QString>("by");
        QTest::addColumn<QString>("joins");
        QTest::newRow("filter") << "> 10"
                                << "> 12"
                                << "";
        QTest::newRow("select list") << "count(*)"
                                     << "max(r.name), min(g.stars)"
                                     << "";
        QTest::newRow("order") << "GROUP BY z.name"
                               << "GROUP BY z.name ORDER BY 2 LIMIT 3"
                               << "";
        QTest::newRow("last join") << "LEFT JOIN zones"
                                   << "JOIN zones"
                                   << "";
        QTest::newRow("a CTE before") << "SELECT z.name"
                                      << "WITH w AS (SELECT 1 FROM cabs) SELECT z.name"
                                      << "";
        QTest::newRow("second join") << "g.trip = t.id"
                                     << "g.trip = t.id + 1"
                                     << "Joining ratings";
        QTest::newRow("first join") << "r.id = t.rider"
                                    << "r.id = t.id"
                                    << "Joining riders, Joining ratings";
    }

    void onlyWhatFollowsAnEditIsRunAgain()
    {
        QFETCH(QString, old);
        QFETCH(QString, by);
        QFETCH(QString, joins);
        Editor editor;
        Request request = inWindow(taxiQuery);
        request.offersFixes = false;
        editor.show(request);
        QCOMPARE(editor.joins(), "Joining riders, Joining ratings");
        request.content.script = replaced(taxiQuery, old, by);
        request.focus = 0;
        VERIFY_AS_IF_FRESH(*editor.show(request), request);
        QCOMPARE(editor.joins(), joins);
    }

    void ctesAndPreviewsKeepTheirJoins()
    {
        const std::string query =
            "WITH rides AS (SELECT t.id, t.fare, r.zone FROM trips t JOIN riders r ON r.id = t.rider) "
            "SELECT sum(fare) FROM rides JOIN ratings g ON g.trip = rides.id WHERE zone > 1";
        Editor editor;
        QVERIFY(everythingIn(*editor.show(inWindow(query))).contains("\nRows: "));
        editor.show(inWindow(replaced(query, "> 1", "> 2")));
        QCOMPARE(editor.joins(), "");
    }

    void brokenAndCancelledEditsLoseNothing()
    {
        Editor editor;
        editor.show(inWindow(taxiQuery));
        for (std::size_t length = 0; length < taxiQuery.size(); length += 7)
            editor.show(inWindow(taxiQuery.substr(0, length)));
        editor.cancelAt(inWindow(replaced(taxiQuery, "t.rider", "t.fare")), "Joining ratings");
        QCOMPARE(editor.cancelled, 1);
        editor.show(inWindow(taxiQuery + " "));
        QCOMPARE(editor.work(), QStringList());
    }

    void whatMayDifferIsComputedAgain_data()
    {
        QTest::addColumn<QString>("value");
        for (const char* value :
             {"random()", "now()", "CAST(w.word AS TIMESTAMP)", "julianday('now')", "julianday(w.word)",
              "(SELECT random() WHERE t.id >= 0)", "min(CAST(w.word AS TIMESTAMP)) OVER ()"})
            QTest::newRow(value) << value;
    }

    void whatMayDifferIsComputedAgain()
    {
        QFETCH(QString, value);
        const Request request = inWindow(fmt::format(
            "CREATE TABLE w (word TEXT); INSERT INTO w VALUES ('now'); "
            "SELECT max(v) FROM (SELECT {} AS v FROM trips t JOIN ratings g ON g.trip = t.id CROSS JOIN w) s",
            value.toStdString()));
        Editor editor;
        const QString first = test::rowsText(editor.show(request)->queries.back().result());
        QTest::qSleep(2);
        QVERIFY2(test::rowsText(editor.show(request)->queries.back().result()) != first, qPrintable(first));
        QCOMPARE(editor.joins(), "");
    }

    void aRecursionIsAsLongAsItsReaderWants()
    {
        const std::string query = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i FROM n ";
        Editor editor;
        QCOMPARE(test::rowsText(editor.show(inWindow(query + "LIMIT 2"))->queries.back().result()), "(1) (2)");
        QCOMPARE(test::rowsText(editor.show(inWindow(query + "LIMIT 3"))->queries.back().result()), "(1) (2) (3)");
    }

    void aKeyFailsOnceNoFilterGuardsIt()
    {
        const std::string query = "SELECT count(*) FROM trips t JOIN riders r ON r.id = 60 / t.fare WHERE t.fare ";
        Editor editor;
        QCOMPARE(test::codes(*editor.show(inWindow(query + "> 0")), Severity::Error), "none");
        QCOMPARE(test::codes(*editor.show(inWindow(query + ">= 0")), Severity::Error), "cannot-run");
    }

    void whatIsKeptGivesWayToTheBudget()
    {
        static constexpr std::size_t budget = 4 << 20;
        const auto pairsOf = [this](int trips) {
            Request request = inWindow(
                fmt::format("SELECT a.id FROM (SELECT id FROM trips WHERE id < {}) a CROSS JOIN trips b", trips));
            request.maxMemory = budget;
            return request;
        };
        Editor editor;
        std::size_t mostKept = 0;
        int refused = 0;
        for (int trips = 40; trips <= 600; trips += 40) {
            const bool fits = static_cast<bool>(reportOn(pairsOf(trips))->queries.back().result());
            refused += fits ? 0 : 1;
            const SharedReport report = editor.show(pairsOf(trips));
            if (fits)
                QCOMPARE(report->queries.back().result().size(), Count{600} * trips);
            mostKept = std::max(mostKept, editor.keptBytes());
        }
        QVERIFY(refused > 0);
        QVERIFY(mostKept > budget / 4);
        QVERIFY(mostKept <= budget / 2);
    }

    void aLongSortReportsItsProgress()
    {
        const Request request = inWindow("SELECT a.id * 600 + b.id FROM trips a CROSS JOIN trips b WHERE a.id < 120 "
                                         "ORDER BY b.plate DESC, a.rider NULLS FIRST, a.fare / 7.0, b.id");
        Editor editor;
        editor.cancelAt(request, "Sorting 72,000 rows: ");
        QCOMPARE(editor.cancelled, 1);
        const SharedReport report = editor.show(request);
        QVERIFY(editor.work().filter(QRegularExpression(R"(^Sorting 72,000 rows: \d+%$)")).size() > 2);

        const std::string trips = test::rowsText(reportOn(inWindow("SELECT * FROM trips"))->queries.back().result())
                                      .replace(") (", "), (")
                                      .toStdString();
        const std::string setup = "CREATE TABLE trips (id, rider, plate, fare); INSERT INTO trips VALUES " + trips;
        const std::string numbered =
            "SELECT row_number() OVER (ORDER BY b.plate DESC, a.rider, a.fare, b.id, a.id), a.id * 600 + b.id "
            "FROM trips a, trips b WHERE a.id < 120";
        const std::string checksum = "WITH s(place, id) AS (" + numbered + ") SELECT sum(place * id) FROM s";
        std::int64_t place = 0;
        std::int64_t sum = 0;
        for (const Row& row : valuesOf(*report->queries.back().result().grid, Progress()))
            sum += ++place * row[0].view().integer;
        QCOMPARE(QString("(%1)").arg(sum), test::sqliteRows(setup, checksum));
    }

    void valuesOfEveryKindSortAsTheyCompare_data()
    {
        QTest::addColumn<QString>("values");
        QTest::newRow("integers") << "(-9223372036854775807 - 1), (-9223372036854775807), (-1), (0), "
                                     "(9223372036854775806), (9223372036854775807)";
        QTest::newRow("decimals") << "(-10.5), (-2), (0.1), (0.10000000000000000001), (9007199254740992), "
                                     "(9007199254740993)";
        QTest::newRow("floats") << "('-Infinity'::float), ('-1e-300'), ('0'), ('1e-300'), ('Infinity'), ('NaN')";
        QTest::newRow("texts") << "('ab'), ('ab1234567'), ('ab12345678'), ('ab12345679'), ('abz'), ('abé')";
    }

    // The values are listed in their order.
    void valuesOfEveryKindSortAsTheyCompare()
    {
        QFETCH(QString, values);
        const std::string table = "(VALUES " + values.toStdString() + ", (NULL)) v(x)";
        const auto placesBy = [&table](const std::string& order) {
            const std::string numbered = "(SELECT x, row_number() OVER () AS n FROM " + table + ") s";
            const std::string shuffled = "(SELECT * FROM " + numbered + " ORDER BY n * 3 % 7) t";
            return test::rowsText(test::run({"SELECT n FROM " + shuffled + " ORDER BY " + order}).queries[0].result(),
                                  false);
        };
        QCOMPARE(placesBy("x NULLS LAST"), "(1) (2) (3) (4) (5) (6) (7)");
        QCOMPARE(placesBy("x DESC NULLS LAST"), "(6) (5) (4) (3) (2) (1) (7)");
        QCOMPARE(placesBy("x NULLS FIRST"), "(7) (1) (2) (3) (4) (5) (6)");
    }
};

QTEST_GUILESS_MAIN(EditsTest)
#include "edits_test.moc"
