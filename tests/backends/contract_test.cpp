// What every backend must do. SQLite judges the counts and the rows.

#include "model/backends/duckdb_files/duckdb_files.h"
#include "model/backends/memory/interpreter.h"
#include "model/backends/memory/memory_backend.h"
#include "model/backends/pushdown/pushdown_backend.h"
#include "model/backends/pushdown/server_tables.h"
#include "model/query/walk.h"
#include "model/sql/parser.h"
#include "tests/support/engine_tables.h"
#include "tests/support/fixtures.h"

#include <QTest>
#include <fmt/core.h>

#include <future>

using namespace joinlens;
using namespace joinlens::test;

namespace {

using Part = RowChoice::Part;

const std::string shop = R"(
    CREATE TABLE customers (id INTEGER PRIMARY KEY, name TEXT, code TEXT, credit INTEGER);
    CREATE TABLE orders (id INTEGER PRIMARY KEY, customer INTEGER, code TEXT, total INTEGER);
    INSERT INTO customers VALUES (1, 'Ada', 'a', 100), (2, 'Ben', 'B', 20), (3, 'Cy', NULL, 3);
    INSERT INTO orders VALUES (10, 1, 'a', 5), (11, 1, 'b', 7), (12, 2, NULL, 0), (13, NULL, 'z', 1), (14, 9, 'a', 2);
)";
const std::string leftJoin = " FROM customers c LEFT JOIN orders o ON o.customer = c.id";
const std::string partnerless = " FROM orders o WHERE NOT EXISTS (SELECT 1 FROM customers c WHERE c.id = o.customer)";
constexpr JoinId firstJoin{0};

QString counted(Count count)
{
    return qstr(fmt::format("({})", count));
}

QString judged(const std::string& query)
{
    return sqliteRows(shop, query);
}

QString textOf(const Value& value)
{
    return '(' + qstr(plainText(value.view())) + ')';
}

std::shared_ptr<pushdown::Link> linkToShop(const std::string& engine)
{
    const Request request = requestOnCopy(engine, run({shop}));
    const Address address = request.content.connection.value();
    const auto connect = [address, password = request.server.password, files = Session().inputs(request, Progress())](
                             const Connection::Listener& listener, const Progress& progress) {
        const Connection::Settings settings{password, listener};
        return address.engine->isInProcess ? connectWithFiles(address, files.data, files.tables, settings, progress)
                                           : address.engine->connect(address, settings, progress);
    };
    return std::make_shared<pushdown::Link>(*address.engine, connect, std::make_shared<StatementLog>(), Progress());
}

}  // namespace

class ContractTest : public QObject {
    Q_OBJECT

    SharedRun open(const std::string& query, Budget budget = {})
    {
        m_backend.reset();
        if (m_link) {
            const syntax::Script named = parseScript(query, m_link->engine().dialect);
            const BindOptions options{
                .dialect = named.dialect,
                .tables =
                    m_tables.describe(named, {}, pushdown::ServerTables::Search::Thorough, *m_link, m_progress).tables};
            m_script = std::make_shared<const BoundScript>(bindScript(query, options));
            m_backend = std::make_unique<pushdown::PushdownBackend>(m_link, m_script, m_progress, nullptr);
        } else {
            m_script = std::make_shared<const BoundScript>(bindScript(shop + query, {}));
            m_backend = std::make_unique<MemoryBackend>(m_interpreter, *m_script, MemorySources());
        }
        Diagnostics refused;
        for (const BoundStatement& statement : m_script->statements)
            m_backend->follow(statement, nullptr, refused);
        return m_backend->open({m_script, &bound()}, budget);
    }
    const BoundQuery& bound() const { return *m_script->statements.back().query; }
    SharedGrid resultOf(const Run& run) const { return run.grid({bound().root}, m_progress); }

    Progress m_progress;
    Interpreter m_interpreter{m_progress};
    std::shared_ptr<const BoundScript> m_script;
    std::unique_ptr<Backend> m_backend;
    std::shared_ptr<pushdown::Link> m_link;  // Null for the memory backend.
    pushdown::ServerTables m_tables;

private slots:
    void initTestCase_data()
    {
        QTest::addColumn<QString>("backend");
        QTest::newRow("memory") << "memory";
        for (const Engine* engine : engines())
            QTest::newRow(engine->name.data()) << qstr(engine->name);
    }

    void init()
    {
        QFETCH_GLOBAL(const QString, backend);
        m_link.reset();
        m_tables = {};
        if (backend == "memory")
            return;
        if (!hasEngine(backend.toStdString()))
            QSKIP("This engine is not there. scripts/test-servers starts the servers.");
        m_link = linkToShop(backend.toStdString());
    }

    void aJoinIsCountedAsWrittenBeforeWhere()
    {
        const SharedRun run = open("SELECT c.name" + leftJoin + " WHERE o.total > 0");
        QVERIFY(!run->error() && run->hasReadTables() && !m_backend->generatesRows());
        const JoinCounts counts = run->counts(firstJoin).value();
        QCOMPARE(counted(counts.left.rows), judged("SELECT count(*) FROM customers"));
        QCOMPARE(counted(counts.right.rows), judged("SELECT count(*) FROM orders"));
        QCOMPARE(counted(counts.outputRows), judged("SELECT count(*)" + leftJoin));
        QCOMPARE(counted(counts.matchedPairs), judged("SELECT count(o.id)" + leftJoin));
        QCOMPARE(counted(counts.left.unmatched), judged("SELECT count(*)" + leftJoin + " WHERE o.id IS NULL"));
        QCOMPARE(counted(counts.right.unmatched), judged("SELECT count(*)" + partnerless));
        QCOMPARE(counted(counts.right.nullKeys), judged("SELECT count(*) FROM orders WHERE customer IS NULL"));
        QCOMPARE(counted(counts.left.mostPartners),
                 judged("SELECT count(o.id)" + leftJoin + " GROUP BY c.id ORDER BY 1 DESC LIMIT 1"));
        QCOMPARE(counts.paddedDropped.size(), 1U);
        QCOMPARE(counts.paddedDropped.begin()->second, counts.left.unmatched);
        QCOMPARE(run->rows(firstJoin).value(), counts.outputRows);
        QCOMPARE(counted(run->rows(bound().root).value()), judged("SELECT count(*)" + leftJoin + " WHERE o.total > 0"));
    }

    void eachCountHasItsRows()
    {
        const SharedRun run = open("SELECT c.name, o.id" + leftJoin);
        QCOMPARE(rowsText(*resultOf(*run)), judged("SELECT c.name, o.id" + leftJoin));
        const JoinCounts counts = run->counts(firstJoin).value();
        const auto size = [&](Part part, Side side) { return run->grid({firstJoin, part, side}, m_progress)->size(); };
        QCOMPARE(size(Part::Output, Side::Left), counts.outputRows);
        QCOMPARE(size(Part::Matched, Side::Left), counts.matchedPairs);
        QCOMPARE(size(Part::Unmatched, Side::Left), counts.left.unmatched);
        QCOMPARE(size(Part::Unmatched, Side::Right), counts.right.unmatched);
        QCOMPARE(size(Part::NullKey, Side::Right), counts.right.nullKeys);
        QCOMPARE(counted(size(Part::Repeated, Side::Left)),
                 judged("SELECT count(*) FROM (SELECT 1" + leftJoin + " GROUP BY c.id HAVING count(*) > 1)"));

        const RowExamples lonely = run->examples({firstJoin, Part::Unmatched, Side::Left}, m_progress).value();
        QCOMPARE("('" + qstr(lonely.labels.at(0)) + "')", judged("SELECT c.name" + leftJoin + " WHERE o.id IS NULL"));
    }

    void aKeyTableTellsPaddingFromStoredNulls()
    {
        const SharedRun run = open("SELECT 1 FROM orders o LEFT JOIN customers c ON o.customer = c.id");
        const SharedGrid keys = run->keyTable(firstJoin, {}, KeyTableOrder::AsJoined, m_progress);
        QCOMPARE(keys->size(), run->counts(firstJoin)->outputRows);
        Count padded = 0;
        Count stored = 0;
        for (const GridRow& row : keys->page({0, keys->size()}, m_progress)) {
            QCOMPARE(row.cells[1].padded, row.tone == RowTone::LeftOnly);
            padded += row.cells[1].padded ? 1 : 0;
            stored += row.cells[0].value.view().isNull() && !row.cells[0].padded ? 1 : 0;
        }
        QCOMPARE(counted(padded), judged("SELECT count(*)" + partnerless));
        QCOMPARE(counted(stored), judged("SELECT count(*) FROM orders WHERE customer IS NULL"));
    }

    void missesHaveTheirCauses()
    {
        const SharedRun run = open("SELECT 1 FROM customers c JOIN orders o ON o.code = c.code");
        std::map<MissCause, MissGroup> misses;
        for (const MissGroup& group : run->keys(firstJoin, Side::Right).misses)
            misses[group.cause] = group;
        QCOMPARE(misses.size(), 3U);
        QCOMPARE(counted(misses[MissCause::Null].rows), judged("SELECT count(*) FROM orders WHERE code IS NULL"));
        QCOMPARE(textOf(misses[MissCause::Orphan].firstKey.at(0)), "(z)");
        QCOMPARE(textOf(misses[MissCause::Case].firstKey.at(0)) + textOf(misses[MissCause::Case].nearestKey.at(0)),
                 "(b)(B)");
        QCOMPARE(run->grid({firstJoin, Part::Unmatched, Side::Right, MissCause::Case}, m_progress)->size(),
                 misses[MissCause::Case].rows);

        QCOMPARE(
            counted(run->nullMatches(firstJoin, m_progress).rows.rows),
            judged("SELECT count(DISTINCT c.id) FROM customers c, orders o WHERE c.code IS NULL AND o.code IS NULL"));
        QVERIFY(!run->survey(firstJoin, 0, m_progress).everyTextIsANumber);
        QCOMPARE(textOf(run->repeatedKey(RelationId{1}, {2}, m_progress).value().at(0)), "(a)");
        QVERIFY(!run->repeatedKey(RelationId{0}, {2}, m_progress));
    }

    void aTotalGoesFromItsTableToItsAggregate()
    {
        const std::string query = "SELECT sum(c.credit) FROM customers c JOIN orders o ON o.customer = c.id";
        const SharedRun run = open(query);
        const Total total = run->totals().at(0);
        QCOMPARE(textOf(total.start), judged("SELECT sum(credit) FROM customers"));
        QCOMPARE(textOf(total.end), judged(query));
        QCOMPARE(textOf(total.steps.at(0).dropped), judged("SELECT sum(c.credit)" + leftJoin + " WHERE o.id IS NULL"));
        QCOMPARE(
            textOf(total.steps.at(0).repeated),
            judged("SELECT sum(extra) FROM (SELECT c.credit * (count(*) - 1) AS extra" + leftJoin + " GROUP BY c.id)"));
        QCOMPARE(textOf(run->inflations().at(0).withoutRepeats),
                 judged("SELECT sum(credit) FROM customers WHERE id IN (SELECT customer FROM orders)"));
    }

    void pagesMakeUpTheWholeInAnyArrangement()
    {
        const std::string query = "SELECT a.id * 100 + b.id AS n FROM orders a, orders b";
        const SharedGrid whole = resultOf(*open(query));
        const SharedGrid grid = whole->arranged({.sortColumn = 0, .descending = true, .filter = "13"}, m_progress);
        const std::string wanted = "SELECT n FROM (" + query + ") WHERE n LIKE '%13%' ORDER BY n DESC";
        QCOMPARE(rowsText(*grid), judged(wanted));
        for (Count first = 0; first < grid->size(); first += 4) {
            const Page page = grid->page({first, 4}, m_progress);
            QCOMPARE(page.size(), std::min<Count>(4, grid->size() - first));
            const Value& value = page[0].cells[0].value;
            QCOMPARE(textOf(value), judged(wanted + " LIMIT 1 OFFSET " + std::to_string(first)));
            QCOMPARE(textOf(whole->page({page[0].position, 1}, m_progress).at(0).cells[0].value), textOf(value));
        }
        QVERIFY(grid->page({grid->size() + 1, 4}, m_progress).empty());
    }

    void rowsAreTracedBackAndForward()
    {
        const SharedRun run = open("SELECT c.name" + leftJoin + " WHERE o.total = 7");
        const Trace back = run->trace(resultOf(*run)->page({0, 1}, m_progress).at(0).ref.value(), m_progress).value();
        QCOMPARE(back.origins.size(), 2U);
        QCOMPARE(textOf(back.origins[1].examples.at(0).values.at(0)), judged("SELECT id FROM orders WHERE total = 7"));

        const SharedGrid customers = m_backend->contents(bound()[RelationId{0}].table, Fetch::Always);
        QCOMPARE(rowsText(*customers), judged("SELECT * FROM customers"));
        const GridRow cy =
            customers->arranged({.sortColumn = {}, .filter = "Cy"}, m_progress)->page({0, 1}, m_progress).at(0);
        const TracePath path = run->trace(cy.ref.value(), m_progress).value().paths.at(0);
        QCOMPARE(path.resultRows, 0U);
        QVERIFY(path.moves.at(0).miss == MissCause::Orphan && path.moves.at(0).leaving == 1);
        QVERIFY(path.moves.at(1).lost == 1 && path.moves.at(1).failure == Truth::Unknown);
    }

    void aSmallJoinIsSampledWhole()
    {
        const JoinSample sample = open("SELECT 1" + leftJoin)->sample(firstJoin, m_progress);
        std::map<Truth, Count> pairs;
        for (const std::vector<JoinSample::Pair>& ofLeftRow : sample.pairs) {
            for (const JoinSample::Pair& pair : ofLeftRow)
                ++pairs[pair.truth];
        }
        const std::string every = "SELECT count(*) FROM customers c, orders o WHERE (o.customer = c.id) IS ";
        QCOMPARE(counted(pairs[Truth::True]), judged(every + "TRUE"));
        QCOMPARE(counted(pairs[Truth::False]), judged(every + "FALSE"));
        QCOMPARE(counted(pairs[Truth::Unknown]), judged(every + "NULL"));
    }

    void anErrorStopsOnlyWhatDependsOnIt()
    {
        // Not every engine refuses to divide by zero, but all refuse this.
        const SharedRun run = open("SELECT (SELECT id FROM orders) + c.id" + leftJoin);
        QVERIFY2(qstr(run->error().value().message).contains("row"), run->error()->message.c_str());
        QVERIFY(!run->rows(bound().root) && !resultOf(*run));
        QCOMPARE(counted(run->counts(firstJoin).value().outputRows), judged("SELECT count(*)" + leftJoin));
    }

    void aJoinBeyondItsBudgetIsNotMadeHere()
    {
        const SharedRun run = open("SELECT a.id FROM orders a, orders b", {.maxRows = 10});
        if (m_link)
            QCOMPARE(counted(run->counts(firstJoin).value().outputRows),
                     judged("SELECT count(*) FROM orders a, orders b"));
        else
            QVERIFY(run->error() && !resultOf(*run));
    }

    void aRunOutlivesItsBackendAndAnswersManyThreads()
    {
        const std::string query = "SELECT c.name, o.total * 2" + leftJoin;
        const SharedRun run = open(query);
        m_backend.reset();
        const auto ask = [&] {
            const Progress own;
            const SharedGrid result = run->grid({bound().root}, own);
            run->sample(firstJoin, own);
            run->trace(result->page({0, 1}, own).at(0).ref.value(), own);
            return rowsText(*result);
        };
        std::future<QString> other = std::async(std::launch::async, ask);
        QCOMPARE(ask(), judged(query));
        QCOMPARE(other.get(), judged(query));
    }

    void questionsCanBeCancelled()
    {
        const SharedRun run = open("SELECT 1" + leftJoin);
        Progress cancelled;
        cancelled.cancel();
        QVERIFY_THROWS_EXCEPTION(Interrupted, run->grid({firstJoin}, cancelled));
        QVERIFY_THROWS_EXCEPTION(Interrupted, run->sample(firstJoin, cancelled));
        QVERIFY_THROWS_EXCEPTION(Interrupted, resultOf(*run)->page({0, 1}, cancelled));
    }
};

QTEST_GUILESS_MAIN(ContractTest)
#include "contract_test.moc"
