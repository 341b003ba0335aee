// What needs no database: URLs, the guard on statements, and servers that misbehave.

#include "model/connections/mysql/option_file.h"
#include "model/connections/single_select.h"
#include "tests/connections/local_server.h"
#include "tests/connections/outcomes.h"
#include "tests/support/servers.h"

#include <QRegularExpression>
#include <QTest>
#include <fmt/core.h>

#include <deque>
#include <mutex>

using namespace joinlens;
using namespace joinlens::test;

namespace {

/// Logs in and begins as Trino does, and then gives the responses that it is told to.
class ScriptedTrino {
public:
    using Response = std::pair<std::string, std::string>;

    std::unique_ptr<Connection> connect()
    {
        script({page(R"("columns": [{"name": "v", "type": "varchar"}], "data": [["434"]])"),
                {"200 OK\r\nX-Trino-Started-Transaction-Id: t1", R"({"id": "q"})"}});
        auto connection = connectTo(fmt::format("trino://ann:sesame@127.0.0.1:{}", m_server.port()));
        connection->begin(Progress());
        return connection;
    }
    static Response page(const std::string& members) { return {"200 OK", R"({"id": "q", )" + members + "}"}; }
    std::string link(int number) const
    {
        return fmt::format("\"nextUri\": \"http://127.0.0.1:{}/page/{}\"", m_server.port(), number);
    }
    void script(std::deque<Response> responses)
    {
        const std::scoped_lock lock(m_mutex);
        m_responses = std::move(responses);
        m_requests.clear();
    }
    QStringList requests()
    {
        const std::scoped_lock lock(m_mutex);
        return m_requests;
    }
    QString requestLines() { return requests().replaceInStrings(QRegularExpression("(?s) HTTP/1.1.*"), "").join(", "); }

private:
    Response respond(const std::string& request)
    {
        const std::scoped_lock lock(m_mutex);
        m_requests << qstr(request);
        if (m_responses.empty())
            return {"204 No Content", ""};
        Response next = m_responses.front();
        m_responses.pop_front();
        return next;
    }

    std::mutex m_mutex;
    std::deque<Response> m_responses;
    QStringList m_requests;
    LocalServer m_server{serveHttp([this](const std::string& request) { return respond(request); })};
};

void addServerSchemes()
{
    QTest::addColumn<QString>("scheme");
    for (const char* scheme : {"postgresql", "mysql", "trino", "trinos"})
        QTest::newRow(scheme) << scheme;
}

}  // namespace

class ConnectionsTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { qputenv("HOME", scratchPath("").c_str()); }

    void urls_data()
    {
        QTest::addColumn<QString>("parts");
        QTest::addColumn<QString>("saved");
        const auto row = [](const char* url, const char* parts, const char* saved) {
            QTest::newRow(url) << parts << saved;
        };
        row("postgres://ann:sesame@DB.example.com:5433/shop", "ann|sesame|db.example.com|5433|shop|",
            "postgresql://ann@db.example.com:5433/shop");
        row("postgresql://a%40b:p%2F%25%3F@[::1]/my%20shop%2F1/s", "a@b|p/%?|::1|0|my shop/1|s",
            "postgresql://a%40b@[::1]/my%20shop%2F1/s");
        row("postgresql://a@b.org:p@:ss@h/d", "a@b.org|p@:ss|h|0|d|", "postgresql://a%40b.org@h/d");
        row("postgresql://h/d?password=a+b%26c&user=u&schema=s&sslmode=require", "u|a+b&c|h|0|d|s",
            "postgresql://u@h/d/s?sslmode=require");
        row("postgresql:///d?host=/run/postgresql", "|||0|d|", "postgresql:///d?host=/run/postgresql");
        row("postgresql://u@:5433/d?host=/tmp", "u|||5433|d|", "postgresql://u@:5433/d?host=/tmp");
        row("postgresql://h?schema=s", "||h|0||s", "postgresql://h?schema=s");
        row("MariaDB://u:100%@db_1/caf\u00e9/", "u|100%|db_1|0|caf\u00e9|", "mysql://u@db_1/caf%C3%A9");
        row("trinos://u:p@h/hive/sales", "u|p|h|0|hive|sales", "trinos://u@h/hive/sales");
    }
    void urls()
    {
        const auto [address, password] = parseUrl(QTest::currentDataTag());
        QTEST(qstr(fmt::format("{}|{}|{}|{}|{}|{}", address.user, password, address.host, address.port,
                               address.database, address.schema)),
              "parts");
        QTEST(qstr(urlOf(address)), "saved");
        QVERIFY(parseUrl(urlOf(address)).address == address);
    }

    void aBadUrlIsRefusedAndNotQuoted_data()
    {
        QTest::addColumn<QString>("reason");
        const auto row = [](const char* url, const char* reason) { QTest::newRow(url) << reason; };
        row("sesame", "must begin with postgresql://");
        row("sesame:x@h/d", "must begin with");
        row("mysql:u:sesame@h", "is not of the form");
        row("mysql://u:sesame/x@h/d", "is not of the form");
        row("mysql://u:12/sesame@h", "is not of the form");
        row("mysql://u:12#sesame@h", "is not of the form");
        row("mysql://u:12?sesame@h", "unknown option");
        row("mysql://u:sesame@h:99999/d", "is not of the form");
        row("mysql://u:sesame@h/d/s", "more after its host");
        row("mysql://h/d?init-command=sesame", "unknown option");
        row("postgresql://h/d?sslpassword=sesame", "unknown option");
        row("postgresql://h/d?options=-csesame", "unknown option");
        row("postgresql://h/d?host=/sesame", "in place of a host");
        row("postgresql:///d?host=sesame", "in place of a host");
        row("postgresql:///d?host=/tmp,sesame", "in place of a host");
        row("postgresql://h,sesame/d", "is not of the form");
        row("trino://u%0D%0Asesame@h", "line break");
        row("trino:///sesame", "names no host");
    }
    void aBadUrlIsRefusedAndNotQuoted()
    {
        QFETCH(QString, reason);
        const QString outcome = outcomeOf([] { parseUrl(QTest::currentDataTag()); });
        VERIFY_MATCHES(outcome, "^connection: .*" + reason);
        QVERIFY(!outcome.contains("sesame"));
    }

    void titles()
    {
        QCOMPARE(titleOf(parseUrl("mysql://u:p@db.example.com:1/shop").address), "shop on db.example.com");
        QCOMPARE(titleOf(parseUrl("postgresql://").address), "localhost");
    }

    void onlyASingleQueryIsSent_data()
    {
        QTest::addColumn<QString>("dialect");
        QTest::addColumn<QString>("refusal");
        const auto row = [](const char* dialect, const char* sql, const char* refusal = "") {
            QTest::newRow(sql) << dialect << refusal;
        };
        row("standard", "/* a; */ (SELECT ';', $x$ INTO $x$) UNION (VALUES (1, E'\\';')) -- ;");
        row("standard", "SELECT update, (delete) + 1, COUNT(*) insert, t.into, \"into\", a[1] FROM t");
        row("standard", "WITH update AS (SELECT 1), merge (delete) AS MATERIALIZED (TABLE t) SELECT 1 AS update");
        row("standard", "SELECT SUBSTRING(a FROM 1 FOR share), '{{' FROM unnest(b) WITH ORDINALITY update");
        row("mysql", "WITH a AS (SELECT 1) SELECT REPLACE(a, 'x', 'y'), (INSERT(a, 1, 2, 'it\\'s;')), 1--1, 0x1F # ;");
        row("mysql", "SELECT 1 /* data/*.csv */ -- note\r\nFROM t USE INDEX FOR JOIN (i)");
        row("duckdb", "FROM t PIVOT (SUM(a) FOR key IN (1, 2)) SELECT {'a': {'b': 1}}");
        row("standard", " ", "no SELECT");
        row("standard", "(DELETE FROM t)", "no SELECT");
        row("standard", "EXPLAIN ANALYZE SELECT 1", "no SELECT");
        row("standard", "FROM t", "no SELECT");
        row("standard", "SELECT 1; COMMIT", "semicolon");
        row("standard", "SELECT '\\'; COMMIT --'", "semicolon");
        row("standard", "SELECT a [; COMMIT; SELECT b]", "semicolon");
        row("standard", "SELECT {# ; #} 1", "semicolon");
        row("standard", "SELECT 1 `; COMMIT; `", "another way");
        row("standard", "SELECT * INTO copy FROM t", "INTO");
        row("standard", "SELECT 1 /* /* */ ' */ INTO copy --'", "INTO");
        row("standard", "WITH a AS (DELETE FROM t RETURNING *) SELECT 1", "DELETE");
        row("standard", "WITH a AS (SELECT 1), b (c) AS NOT MATERIALIZED (UPDATE t SET c = 1) SELECT 1", "UPDATE");
        row("standard", "WITH a AS (WITH b AS (SELECT 1) DELETE FROM t) SELECT 1", "DELETE");
        row("standard", "WITH values AS (SELECT 1) UPDATE t SET a = 1", "UPDATE");
        row("standard", "SELECT * FROM (SELECT * FROM t FOR NO KEY UPDATE) u", "locks rows");
        row("standard", "SELECT SUBSTRING((SELECT a FROM t FOR SHARE) FROM 1)", "locks rows");
        row("standard", "SELECT 'a", "not closed");
        row("mysql", "SELECT * FROM t LOCK IN SHARE MODE", "locks rows");
        row("mysql", "SELECT @a. INTO OUTFILE 'f'", "INTO");
        row("mysql", "SELECT 1.0INTO OUTFILE 'f'", "another way");
        row("mysql", "SELECT \\NINTO OUTFILE 'f'", "another way");
        row("mysql", "SELECT 1 /*!50000 + 1 */", "read as code");
        row("mysql", "SELECT 1 /*M! INTO OUTFILE 'f' */", "read as code");
        row("mysql", "SELECT 1 --a FROM t INTO OUTFILE 'f'", "read as code");
        row("mysql", "SELECT 1 -- \r'\nINTO OUTFILE \"f\" -- '", "read as code");
    }
    void onlyASingleQueryIsSent()
    {
        QFETCH(QString, dialect);
        QFETCH(QString, refusal);
        VERIFY_MATCHES(
            outcomeOf([&] { requireSingleSelect(QTest::currentDataTag(), *dialectNamed(dialect.toStdString())); }),
            refusal.isEmpty() ? "^done$" : "^statement: .*this has .*" + refusal);
    }

    // As `my_print_defaults client` reads it.
    void anOptionFileIsReadAsTheClientDoes()
    {
        const std::map<std::string, std::string> options = mysql::clientOptionsIn(
            "[client]\r\nuser = ann # me\n;password=old\npassword = \"a#b\\s\\\\\\q\"\n[mysqldump]\nuser=backup\n");
        QVERIFY((options == std::map<std::string, std::string>{{"user", "ann"}, {"password", "a#b \\\\q"}}));
    }

    void aClosedPortIsNamed_data() { addServerSchemes(); }
    void aClosedPortIsNamed()
    {
        QFETCH(QString, scheme);
        const LocalServer closed;
        const QString place = QString("127.0.0.1:%1").arg(closed.port());
        VERIFY_MATCHES(outcomeOf([&] { connectTo((scheme + "://u:p@" + place + "/d").toStdString()); }),
                       "^connection: Cannot connect to \\w+ at " + place + ": [^:\n]*refused[^:\n]*$");
    }

    void aLoginCanBeCancelled_data() { addServerSchemes(); }
    void aLoginCanBeCancelled()
    {
        QFETCH(QString, scheme);
        Progress progress;
        const LocalServer silent([&progress](int /*socket*/, const std::atomic<bool>& isClosing) {
            for (progress.cancel(); !isClosing;)
                QTest::qSleep(5);
        });
        const Address address =
            parseUrl(fmt::format("{}://u@127.0.0.1:{}/d", scheme.toStdString(), silent.port())).address;
        QCOMPARE(outcomeOf([&] { address.engine->connect(address, {}, progress); }), "interrupted");
    }

    void aBusyTrinoIsAskedAgain()
    {
        ScriptedTrino trino;
        const auto connection = trino.connect();
        const std::string columns = R"("columns": [{"name": "n", "type": "bigint"}], )";
        trino.script({{"503 Busy", ""},
                      ScriptedTrino::page(trino.link(1)),
                      {"502 Bad Gateway", ""},
                      {"429 Slow Down\r\nRetry-After: 0", ""},
                      ScriptedTrino::page(columns + R"("data": [[9007199254740993]], )" + trino.link(2)),
                      {"504 Timeout", ""},
                      ScriptedTrino::page(columns + R"("data": [[null]])")});
        QCOMPARE(answerTo(*connection, "SELECT n FROM t"), "9007199254740993; NULL");
        QCOMPARE(trino.requestLines(), "POST /v1/statement, POST /v1/statement, GET /page/1, GET /page/1, GET /page/1, "
                                       "GET /page/2, GET /page/2");
        QVERIFY(trino.requests().front().contains("X-Trino-Transaction-Id: t1\r\n"));
        QVERIFY2(!trino.requests().join("").contains("Authorization"), "a password was sent without TLS");
    }

    void aTrinoThatMisbehavesIsGivenUp_data()
    {
        QTest::addColumn<QString>("status");
        QTest::addColumn<QString>("body");
        QTest::addColumn<QString>("cause");
        const auto row = [](const char* status, const char* body, const char* cause) {
            QTest::newRow(cause) << status << body << cause;
        };
        row("500 Broken", "", "HTTP status 500");
        row("429 Slow Down\r\nRetry-After: 3600", "", "HTTP status 429");
        row("401 Who", "", "only over TLS");
        row("200 OK", R"({"id": "q", "data": [[1)", "is not Trino");
        row("200 OK", R"({"id": "q", "data": [[1]]})", "do not fit");
        row("200 OK", "{\"id\": \"q\", \"nextUri\": \"other://127.0.0.1/page\"}", "does not follow");
    }
    void aTrinoThatMisbehavesIsGivenUp()
    {
        QFETCH(QString, status);
        QFETCH(QString, body);
        QFETCH(QString, cause);
        ScriptedTrino trino;
        const auto connection = trino.connect();
        trino.script({ScriptedTrino::page(trino.link(1)), {status.toStdString(), body.toStdString()}});
        VERIFY_MATCHES(answerTo(*connection, "SELECT 1"), "^connection: .*127.0.0.1.*" + cause);
    }
};

QTEST_GUILESS_MAIN(ConnectionsTest)
#include "connections_test.moc"
