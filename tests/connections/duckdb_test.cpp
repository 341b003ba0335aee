// DuckDB as an engine, and the files that are read through it. Expected values are what the duckdb program prints.

#include "model/backends/duckdb_files/duckdb_files.h"
#include "model/connections/duckdb/c_api.h"
#include "model/connections/engine.h"
#include "model/session/inputs.h"
#include "tests/support/data_files.h"

#include <QDir>
#include <QProcess>
#include <QTest>

#include <fmt/core.h>

#include <fcntl.h>
#include <zlib.h>

using namespace joinlens;
using namespace joinlens::test;

namespace {

constexpr const char* bills = TESTS_FOLDER "/import/parquet/bills.parquet";
constexpr const char* endless = "SELECT max(hash(a.range, b.range)) FROM range(1000000) a, range(1000000) b";
constexpr std::size_t littleMemory = 100'000;

/// In a DuckDB that may write.
void make(const std::string& database, const std::vector<std::string>& statements)
{
    const duck::Api& c = duck::api();
    duck::Owned opened(c.close);
    duck::Owned connection(c.disconnect);
    c.open(database.c_str(), opened.place(), nullptr, nullptr);
    c.connect(opened, connection.place());
    for (const std::string& sql : statements) {
        duck::Owned statement(c.destroyStatement);
        duck::RawResult result;
        c.prepare(connection, sql.c_str(), statement.place());
        const duck::State state = c.execute(statement, &result);
        c.destroyResult(&result);
        QVERIFY2(state == duck::State::Success, sql.c_str());
    }
}

std::string gzipped(const std::string& name, const std::string& text)
{
    gzFile file = gzopen(scratchPath(name).c_str(), "wb");
    gzwrite(file, text.data(), static_cast<unsigned>(text.size()));
    gzclose(file);
    return scratchPath(name);
}

std::string repeated(const std::string& text, int times)
{
    return qstr(text).repeated(times).toStdString();
}

/// As another program would, for as long as the file is open.
bool locksForWriting(QFile& file)
{
    struct flock whole {};
    whole.l_type = F_WRLCK;
    return (file.isOpen() || file.open(QIODevice::ReadWrite)) && fcntl(file.handle(), F_OFD_SETLK, &whole) == 0;
}

template <typename Error, typename Work>
QString messageOf(const Work& work)
{
    try {
        work();
    } catch (const Error& error) {
        return error.what();
    }
    return "no error";
}

std::unique_ptr<Connection> begun(const std::string& file = "", const Connection::Settings& settings = {})
{
    auto connection = duckdbEngine().connect({.engine = &duckdbEngine(), .database = file}, settings, Progress());
    connection->begin(Progress());
    return connection;
}

Inputs inputsOf(const std::vector<DataFile>& files, std::size_t maxMemory)
{
    InputCache cache;
    cache.setMaxMemory(maxMemory);
    return cache.load({.script = "", .files = files}, Progress());
}

std::unique_ptr<Connection> begunWith(const std::vector<DataFile>& files, std::size_t maxMemory = SIZE_MAX,
                                      const std::string& database = "")
{
    const Inputs inputs = inputsOf(files, maxMemory);
    if (!inputs.problems.empty())
        throw FileError("problem", inputs.problems[0].message);
    auto connection =
        connectWithFiles({.engine = &duckdbEngine(), .database = database}, inputs.data, inputs.tables, {}, Progress());
    connection->begin(Progress());
    for (const ListedTable& table : connection->tables(Progress()))
        connection->describe({{table.schema, {}}, {table.name, {}}}, Progress());
    return connection;
}

/// Or the error.
QString selected(Connection& connection, const std::string& sql)
{
    std::vector<std::string> rows;
    const auto add = [&rows](const Row& row) {
        std::vector<std::string> cells;
        for (const Value& value : row)
            cells.push_back(sqlLiteral(value.view()));
        rows.push_back("(" + joined(cells, ", ") + ")");
    };
    const QString error = messageOf<StatementError>([&] { connection.select(sql, 60, add, Progress()); });
    return error == "no error" ? qstr(joined(rows, " ")) : error;
}

QString typesOf(const Table& table)
{
    std::vector<std::string> types;
    for (const TableColumn& column : table.columns)
        types.push_back(column.name + " " + column.declaredType);
    return qstr(joined(types, ", "));
}

QString fromLargeFiles(const std::vector<DataFile>& files, const std::string& sql)
{
    QString rows;
    const QString error = messageOf<FileError>([&] { rows = selected(*begunWith(files, littleMemory), sql); });
    return error == "no error" ? rows : error;
}

QString fromJsonLines(const std::string& lines, const std::string& sql = "SELECT * FROM t")
{
    return answer(sql, {{scratchFile("t.jsonl", lines)}});
}

}  // namespace

class DuckDbTest : public QObject {
    Q_OBJECT

    std::unique_ptr<Connection> m_shared;

    Connection& shared() { return m_shared ? *m_shared : *(m_shared = begun()); }

private slots:
    void init()
    {
        if (duck::whyUnavailable() && QTest::currentTestFunction() != QByteArray("withoutTheLibrary"))
            QSKIP("DuckDB's library is missing; scripts/fetch-duckdb fetches it");
    }
    void cleanupTestCase() { m_shared.reset(); }

    void withoutTheLibrary()
    {
        if (!duck::whyUnavailable()) {
            QProcess again;
            again.setEnvironment(QProcess::systemEnvironment() << "JOINLENS_DUCKDB=" + qstr(scratchPath("none.so")));
            again.start(QCoreApplication::applicationFilePath(), {"withoutTheLibrary"});
            QVERIFY(again.waitForFinished(-1));
            VERIFY_SAYS(again.readAll().prepend(QByteArray::number(again.exitCode()) + " exit "), "0 exit", "0 failed");
            return;
        }
        VERIFY_SAYS(answer("", {{bills}}), "bills.parquet", "Parquet", "scripts/fetch-duckdb");
        VERIFY_SAYS(fromJsonLines("{}"), "t.jsonl", "library");
        VERIFY_SAYS(messageOf<ConnectionError>([] { begun(); }), "JOINLENS_DUCKDB");
        const Inputs text = inputsOf({{scratchFile("t.csv", "n\n" + repeated("1\n", 20'000))}}, littleMemory);
        QCOMPARE(text.data.at(0)->size(), 20'000);
    }

    void valuesAreExact_data()
    {
        QTest::addColumn<QString>("type");
        QTest::addColumn<QString>("stored");
        const auto row = [](const char* sql, const char* type, const char* stored) {
            QTest::newRow(sql) << type << stored;
        };
        row("true", "BOOLEAN", "1");
        row("(-128)::TINYINT", "SMALLINT", "-128");
        row("4294967295::UINTEGER", "BIGINT", "4294967295");
        row("18446744073709551615::UBIGINT", "DECIMAL", "18446744073709551615");
        row("'-170141183460469231731687303715884105728'::HUGEINT", "DECIMAL",
            "-170141183460469231731687303715884105728");
        row("'340282366920938463463374607431768211455'::UHUGEINT", "DECIMAL",
            "340282366920938463463374607431768211455");
        row("-0.05::DECIMAL(4,2)", "DECIMAL(4,2)", "-0.05");
        row("7::DECIMAL(9,0)", "DECIMAL(9,0)", "7");
        row("0::DECIMAL(18,3)", "DECIMAL(18,3)", "0.000");
        row("-1234567890123456789012345678.0123456789", "DECIMAL(38,10)", "-1234567890123456789012345678.0123456789");
        row("'nan'::DOUBLE", "DOUBLE PRECISION", "NaN");
        row("'-inf'::FLOAT", "REAL", "-Infinity");
        row("'longer than twelve bytes é'", "TEXT", "longer than twelve bytes é");
        row("'b'::ENUM('a', 'b')", "TEXT", "b");
        row("'\\x00a'::BLOB", "BLOB", "\\x0061");
        row("'0f8fad5b-d9cb-469f-a165-70867728950e'::UUID", "UUID", "0f8fad5b-d9cb-469f-a165-70867728950e");
        row("DATE '-infinity'", "DATE", "-infinity");
        row("DATE '0044-03-15 (BC)'", "DATE", "0044-03-15 (BC)");
        row("TIME '23:59:59.5'", "TIME", "23:59:59.5");
        row("TIMESTAMP_S '1969-12-31 23:59:59'", "TIMESTAMP(0)", "1969-12-31 23:59:59");
        row("TIMESTAMP_MS '1969-12-31 23:59:59.25'", "TIMESTAMP(3)", "1969-12-31 23:59:59.25");
        row("TIMESTAMP_NS '2024-01-31 10:00:00.000000001'", "TIMESTAMP", "2024-01-31 10:00:00.000000001");
        row("TIMESTAMPTZ '2024-01-31 00:30:00+02'", "TIMESTAMPTZ", "2024-01-30 22:30:00");
        row("INTERVAL '14 months 3 days 04:05:06'", "INTERVAL", "1 year 2 mons 3 days 04:05:06");
        row("['a\"', NULL]", "TEXT[]", "[\"a\\\"\",null]");
        row("[1, 2]::INT[2]", "INTEGER[]", "[1,2]");
        row("[{'a': 1, 'b': [true]}]", "RECORD[]", "[[1,[true]]]");
        row("MAP {'b': 1, 'a': NULL}", "MAP<TEXT, INTEGER>", "{\"a\":null,\"b\":1}");
        row("'[1]'::JSON", "JSON", "[1]");
        row("[[1], [2, 3]]", "", "[[1], [2, 3]]");
        row("'0101'::BIT", "", "0101");
        row("TIMETZ '10:00:00+02'", "", "10:00:00+02");
        row("union_value(n := 2)", "", "2");
    }
    void valuesAreExact()
    {
        QFETCH(QString, type);
        QFETCH(QString, stored);
        std::vector<Row> rows;
        const auto columns = shared().select(
            fmt::format("SELECT {} AS v UNION ALL SELECT NULL", QTest::currentDataTag()), 60,
            [&rows](const Row& row) { rows.push_back(row); }, Progress());
        QCOMPARE(columns.at(0).name, "v");
        QCOMPARE(qstr(typeName(columns[0].type)), type);
        QCOMPARE(qstr(plainText(rows.at(0)[0].view())), stored);
        QVERIFY(rows.at(1)[0].isNull());
    }

    void anErrorHasItsPlaceAndSpoilsNothing()
    {
        for (const std::string sql : {"SELECT 'éé', nope", "SELECT 'éé' a nope"}) {
            std::optional<int> offset;
            try {
                shared().select(sql, 60, {}, Progress());
            } catch (const StatementError& error) {
                QVERIFY(qstr(error.what()).contains("nope") && !qstr(error.what()).contains('\n'));
                offset = error.offset();
            }
            QCOMPARE(offset, sql.find("nope"));
        }
        VERIFY_SAYS(selected(shared(), "SELECT if(range < 300000, NULL, error('late')) FROM range(400000)"), "late");
        QCOMPARE(selected(shared(), "SELECT 1"), "(1)");
    }

    void aStatementIsStopped()
    {
        std::optional<StatementError::Cause> cause;
        try {
            shared().select(endless, 0.05, {}, Progress());
        } catch (const StatementError& error) {
            cause = error.cause();
        }
        QVERIFY(cause == StatementError::Cause::TimeLimit);
        Progress limited;
        limited.limitTo(0.05);
        QVERIFY_THROWS_EXCEPTION(Interrupted, shared().select(endless, 600, {}, limited));
        Progress cancelled;
        const auto cancel = [&cancelled](const Row&) { cancelled.cancel(); };
        QVERIFY_THROWS_EXCEPTION(Interrupted,
                                 shared().select("SELECT * FROM range(9000000000000)", 600, cancel, cancelled));
        QCOMPARE(selected(shared(), "SELECT 1"), "(1)");
        QCOMPARE(shared().estimateRows(endless, Progress()), 1e12);
    }

    void nothingIsWrittenAndNoOtherFileIsRead()
    {
        const std::string own = scratchFile("own.jsonl", "{\"n\":1}\n");
        const std::string other = scratchFile("other.csv", "n\n1\n");
        const auto connection = begunWith({{own}});
        for (const std::string& sql :
             {"COPY (SELECT 2) TO '" + own + "' (USE_TMP_FILE false)",
              "SELECT * FROM enable_logging(storage = 'file', storage_path = '" + own + "')",
              "SELECT * FROM \"Enable_Profiling\"(save_location = '" + own + "')",
              "SELECT * FROM read_csv('" + other + "')", std::string("SELECT 1; DROP VIEW own"),
              std::string("SELECT * FROM query('SELECT 1')")})
            QVERIFY_THROWS_EXCEPTION(StatementError, connection->select(sql, 60, {}, Progress()));
        QCOMPARE(selected(*connection, "SELECT * FROM own"), "(1)");
        QCOMPARE(readFile(own), "{\"n\":1}\n");
    }

    void itSpillsIntoAFolderThatIsRemoved()
    {
        auto connection = begun("", {.maxMemory = 200U << 20U});
        QCOMPARE(selected(*connection, "SELECT current_setting('memory_limit')"), "('200.0 MiB')");
        const QString folder = selected(*connection, "SELECT current_setting('temp_directory')").section('\'', 1, 1);
        QVERIFY(QDir::isAbsolutePath(folder) && QDir(folder).exists());
        connection.reset();
        QVERIFY(!QDir(folder).exists());
    }

    void aDatabaseIsDescribedAndLockedOnlyInATransaction()
    {
        const std::string file = scratchPath("it's [1].duckdb");
        make(file, {"CREATE TABLE Owners (id INT PRIMARY KEY, name TEXT COLLATE nocase NOT NULL UNIQUE, \"a b\" INT)",
                    "CREATE UNIQUE INDEX i ON Owners (\"a b\", id)", "INSERT INTO Owners VALUES (1, 'Ada', 2)",
                    "CREATE TABLE pets (owner INT REFERENCES Owners (id))", "CREATE SCHEMA s",
                    "CREATE VIEW s.v AS SELECT name FROM Owners"});
        const std::string before = readFile(file);
        const auto connection = begunWith({{scratchFile("pets.csv", "owner\n1\n")}}, SIZE_MAX, file);
        QCOMPARE(connection->tables(Progress()),
                 (std::vector<ListedTable>{{"main", "pets", true}, {"main", "Owners", true}, {"s", "v", false}}));
        const Table owners = connection->describe({{"owners", {}}}, Progress()).value();
        QCOMPARE(typesOf(owners), "id INTEGER, name VARCHAR, a b INTEGER");
        QCOMPARE(owners.keys(), (std::vector<std::vector<int>>{{0}, {2, 0}}));
        QVERIFY(owners.columns[1].collation == Collation::Caseless);
        QVERIFY(owners.columns[1].notNull && !owners.columns[2].notNull);
        QVERIFY(!connection->describe({{"v", {}}}, Progress()));
        QCOMPARE(selected(*connection, "SELECT * FROM pets, s.v"), "(1, 'Ada')");

        QFile writer(qstr(file));
        QVERIFY(!locksForWriting(writer));
        connection->end();
        QVERIFY(locksForWriting(writer));
        VERIFY_SAYS(messageOf<ConnectionError>([&] { connection->begin(Progress()); }), "[1].duckdb", "locked");
        writer.close();
        QCOMPARE(begun(file)->describe({{"pets", {}}}, Progress()).value().foreignKeys.at(0).parent, "Owners");
        QVERIFY(readFile(file) == before);
    }

    void whatIsNoDatabaseIsRefused()
    {
        VERIFY_SAYS(messageOf<ConnectionError>([] { begun(scratchPath("absent.duckdb")); }), "absent.duckdb");
        QVERIFY(!fileExists(scratchPath("absent.duckdb")));
        VERIFY_SAYS(messageOf<ConnectionError>([] { begun(bills); }), "not a DuckDB database");
        make(scratchPath("memory.db"), {"CREATE TABLE t AS SELECT 5"});
        QCOMPARE(selected(*begun(scratchPath("memory.db")), "SELECT * FROM t"), "(5)");
        VERIFY_SAYS(answer("", {{scratchPath("memory.db")}}), "duckdb:FILE");
    }

    void smallFilesKeepOurTypes()
    {
        const auto connection = begunWith(
            {{scratchFile("t.csv", "code;price;day;note;none\n016;1,5;31.01.2024; a ;\n7;-0,25;;\"\";\n")},
             {scratchDatabase("shop.sqlite",
                              "CREATE TABLE u (id INTEGER PRIMARY KEY, n INT, d DATE, s TEXT COLLATE NOCASE, b BLOB);"
                              "INSERT INTO u VALUES (1, 2.5, 'soon', 'A', x'00'), (2, 3, '2024-01-31', 'b', NULL)")},
             {scratchFile("d.sql",
                          "CREATE TABLE w (i INTERVAL, a INT[], z TIMESTAMPTZ, ok BOOLEAN);"
                          "INSERT INTO w VALUES ('-1 day 2 hours', '{1,NULL}', '2024-01-31 10:00+02', true);")}});
        QCOMPARE(selected(*connection, "SELECT * FROM t"),
                 "('016', 1.50, '2024-01-31', ' a ', NULL) ('7', -0.25, NULL, '', NULL)");
        const Table t = connection->describe({{"T", {}}}, Progress()).value();
        QCOMPARE(typesOf(t), "code VARCHAR, price DECIMAL(18,2), day DATE, note VARCHAR, none VARCHAR");
        QCOMPARE(t.dataSource, 0);
        QCOMPARE(selected(*connection, "SELECT n, d, octet_length(b) FROM u WHERE s = 'a'"), "(2.5, 'soon', 1)");
        QCOMPARE(connection->describe({{"shop", {}}, {"u", {}}}, Progress()).value().primaryKey, std::vector{0});
        QCOMPARE(selected(*connection, "SELECT epoch(i)::INT, a[1], hour(z), NOT ok FROM w"), "(-79200, 1, 8, 0)");
    }

    void parquetIsRead()
    {
        const QString rows = "(1, 19.99, '2024-02-29', '016') (2, NULL, NULL, '') (3, -0.05, '1969-12-31', NULL)";
        const std::string query = "SELECT id, amount, due, code FROM bills";
        QVERIFY(QDir().mkpath(qstr(scratchPath("id=9"))));
        scratchFile("id=9/it's 1.bin", "what a pattern would find");
        const DataFile oddlyNamed{scratchFile("id=9/it's [1]*.bin", readFile(bills)), "bills"};
        QCOMPARE(answer(query, {oddlyNamed}), rows);
        QCOMPARE(selected(*begunWith({oddlyNamed}), query), rows);
        const Report nested = run({"SELECT parts[2], payer.n FROM bills WHERE id = 1", duckdbDialect(), {{bills}}});
        QCOMPARE(rowsText(nested.queries.back().result()), "(2, 'x')");
        VERIFY_SAYS(answer("", {{scratchFile("cut.parquet", readFile(bills, 500))}}), "cut.parquet");
    }

    void onlyWantedColumnsAreRead()
    {
        const DataTables tables = readDataFile({bills}, Progress()).tables;
        tables.at(0)->read({{1, TypeKind::Decimal}}, Progress());
        QVERIFY(tables[0]->hasRead(1) && !tables[0]->hasRead(4));
        QCOMPARE(tables[0]->size(), 3);
        QVERIFY(!areTooLargeForMemory(tables, littleMemory) && areTooLargeForMemory(tables, 100));
    }

    void aSchemaAppliesToParquet()
    {
        const auto connection =
            begunWith({{bills},
                       {.path = scratchFile("schema.sql",
                                            "CREATE TABLE bills (id TEXT, amount INT, due DATE NOT NULL, code INT);"),
                        .schemaOnly = true}});
        QCOMPARE(selected(*connection, "SELECT id FROM bills"), "('1') ('2') ('3')");
        VERIFY_SAYS(selected(*connection, "SELECT amount FROM bills"), "bills.parquet", "19.99", "amount");
        VERIFY_SAYS(selected(*connection, "SELECT due FROM bills"), "NOT NULL");
    }

    void jsonValuesStayWhatTheyAre()
    {
        const std::string lines = "{\"s\":\"1.10\",\"d\":\"2024-01-31\",\"e\":\"2024-01-31\",\"u\":\"0F8FAD5B-D9CB-"
                                  "469F-A165-70867728950E\",\"b\":true}"
                                  "\r\n\n"
                                  "{\"s\":\"1.1\",\"d\":null,\"e\":\"2024-02-30\",\"n\":{\"a\":[1]},\"i\":"
                                  "9007199254740993,\"h\":123456789012345678901}";
        QCOMPARE(fromJsonLines(lines),
                 "('1.10', '2024-01-31', '2024-01-31', '0F8FAD5B-D9CB-469F-A165-70867728950E', TRUE, NULL, NULL, NULL) "
                 "('1.1', NULL, '2024-02-30', NULL, NULL, '{\"a\":[1]}', 9007199254740993, 123456789012345678901)");
        QCOMPARE(typesOf(readDataFile({scratchPath("t.jsonl")}, Progress()).tables.at(0)->definition()),
                 "s TEXT, d DATE, e TEXT, u TEXT, b BOOLEAN, n JSON, i BIGINT, h DECIMAL(38,0)");
        QCOMPARE(fromJsonLines("{\"n\":0.5}\n{\"n\":9007199254740993}"), "('0.5') ('9007199254740993')");
        VERIFY_SAYS(noticesOn({{scratchPath("t.jsonl")}}), "read as text");
        QCOMPARE(fromJsonLines("\xEF\xBB\xBF{\"id\":1,\"ID\":2,\"\":3,\"a/b\":\"x\"}",
                               "SELECT id, id_2, column3, \"a/b\" FROM t"),
                 "(1, 2, 3, 'x')");
    }

    void everyJsonLineCounts()
    {
        const std::string early = repeated("{\"n\":1}\n", 30'000);
        QCOMPARE(
            answer("SELECT n, late FROM t WHERE n > 1", {{gzipped("t.ndjson.gz", early + "{\"n\":1.5,\"late\":7}")}}),
            "(1.5, 7)");
        const std::string packed = readFile(scratchPath("t.ndjson.gz"));
        VERIFY_SAYS(answer("", {{scratchFile("t.ndjson.gz", packed.substr(0, packed.size() - 20))}}), "cut off");
        VERIFY_SAYS(fromJsonLines("{\"n\":1}\n\n{\"n\":\n{\"n\":2}\n"), "t.jsonl:3: ");
        VERIFY_SAYS(fromJsonLines("{\"n\":1}\n[2]\n"), "t.jsonl:2: ");
        VERIFY_SAYS(fromJsonLines(""), "no rows");
    }

    void largeTextIsReadAsItsHeadIs()
    {
        const std::string text = "Sales\n\ncode;amount;day;note\n" + repeated("016;1.234,5;31.01.2024;\"a\nb\"\n", 3000)
                                 + "7;N/A;01.02.2024; x \n";
        for (const std::string& path : {scratchFile("t.csv", text), gzipped("t.csv.gz", text)}) {
            QCOMPARE(fromLargeFiles({{path}}, "SELECT code, sum(amount), day, note FROM t GROUP BY ALL ORDER BY 1"),
                     "('016', 3703500.00, '2024-01-31', 'a\nb') ('7', NULL, '2024-02-01', ' x ')");
        }
        const Inputs inputs = inputsOf({{scratchPath("t.csv")}}, littleMemory);
        QVERIFY(areTooLargeForMemory(inputs.data, littleMemory));
        VERIFY_SAYS(qstr(inputs.fileNotices.at(0).message), "too large for memory");
        QVERIFY(!areTooLargeForMemory(inputsOf({{scratchPath("t.csv")}}, 1'000'000).data, 1'000'000));
    }

    void aLaterCellThatDoesNotFitIsAnError_data()
    {
        QTest::addColumn<QString>("cause");
        QTest::newRow("016,1.5,01/01/2024,x") << "'016' in the column n";
        QTest::newRow("1.5,1.5,01/01/2024,x") << "'1.5' in the column n";
        QTest::newRow("1,\"1.125\",01/01/2024,x") << "'1.125' in the column price";
        QTest::newRow("1,1.5,01/01/2024 10:00,x") << "is not DATE";
        QTest::newRow("1,1.5,01/02/2024,x") << "--date-order";
    }
    void aLaterCellThatDoesNotFitIsAnError()
    {
        QFETCH(QString, cause);
        const std::string head = "n,price,day,note\n" + repeated("1,1.5,01/01/2024,\"a \"\"long\"\"\r\nnote\"\n", 2500);
        const DataFile file{scratchFile("t.csv", head + QTest::currentDataTag() + "\n")};
        VERIFY_SAYS(fromLargeFiles({file}, "SELECT sum(n), sum(price), max(day) FROM t"), "t.csv:5002: ", cause);
    }

    void largeTextHonoursOptionsOrRefuses()
    {
        const std::string rows = repeated("1,01/01/2024,\"a long note\n", 3000);
        ImportOptions options;
        options.encoding = Encoding::windows1252();
        options.quoting = Quoting::Never;
        options.headerLine = 0;
        options.dateOrder = DateOrder::MonthFirst;
        options.types = {{"column1", TypeKind::Text}};
        const std::string path = scratchFile("t.csv", rows + "016,01/02/2024,\xE9\n");
        QCOMPARE(fromLargeFiles({{path, "", options}}, "SELECT DISTINCT * FROM t ORDER BY 1"),
                 "('016', '2024-01-02', 'é') ('1', '2024-01-01', '\"a long note')");
        options.encoding = encodingNamed("Shift_JIS");
        VERIFY_SAYS(fromLargeFiles({{path, "", options}}, ""), "Shift_JIS", "UTF-8");
        const std::string plain = repeated("1,a note that is long\n", 4000);
        VERIFY_SAYS(fromLargeFiles({{scratchFile("t.csv", "n,s\n1,a\nn,s\n" + plain)}}, ""), "t.csv:4: ", "--keep-all");
        VERIFY_SAYS(fromLargeFiles({{scratchFile("t.csv", "n,s\n" + plain + "1,b,c\n")}}, "SELECT count(*) FROM t"),
                    "t.csv:4002: ", "Found: 3");
        VERIFY_SAYS(fromLargeFiles({{scratchFile("t.csv", "n,s\r\n1,a\n" + plain)}}, ""), "t.csv: ", "line ends");
    }
};

QTEST_GUILESS_MAIN(DuckDbTest)
#include "duckdb_test.moc"
