#include "model/base/json.h"
#include "model/connections/engine.h"
#include "model/connections/engine_text.h"
#include "model/connections/mysql/plan.h"
#include "model/connections/mysql/schema.h"
#include "model/connections/mysql/wire.h"
#include "model/connections/single_select.h"

#include <QStringList>
#include <fmt/core.h>

namespace joinlens::mysql {
namespace {

/// Without the modes under which the server would read a text otherwise than our dialect does, and those that bring
/// them.
std::string withUsualSyntax(const std::string& sqlMode)
{
    QStringList modes = qs(sqlMode).split(',', Qt::SkipEmptyParts);
    for (const char* mode :
         {"ANSI_QUOTES", "NO_BACKSLASH_ESCAPES", "PIPES_AS_CONCAT", "HIGH_NOT_PRECEDENCE", "EMPTY_STRING_IS_NULL",
          "ANSI", "DB2", "MAXDB", "MSSQL", "MYSQL323", "MYSQL40", "ORACLE", "POSTGRESQL"})
        modes.removeAll(mode);
    return modes.join(',').toStdString();
}

class MysqlConnection : public Connection {
public:
    MysqlConnection(const Address& address, const Settings& settings, const Progress& progress)
        : m_wire(address, settings, progress)
    {
        // That gives literals the collation that they have in the server's own client.
        m_wire.command("SET NAMES utf8mb4", progress);
        // A limit that the server has for all sessions would cut answers short without a word.
        std::string set = fmt::format("SET SESSION sql_select_limit = 18446744073709551615, sql_auto_is_null = 0, "
                                      "lock_wait_timeout = {}, join_buffer_size = 16777216",
                                      lockSeconds);
        // Groups that do not fit into the usual 16 MB go to disk, and take ten times as long.
        for (const char* size : {"tmp_table_size", "max_heap_table_size"})
            set += fmt::format(", {0} = CAST(GREATEST(@@{0}, 268435456) AS UNSIGNED)", size);
        // Else it joins without an index by nested loops, and gives 'A' the subquery's answer that it has kept for 'a'.
        if (isMariaDb())
            set +=
                ", join_cache_level = 4, join_buffer_space_limit = 268435456, optimizer_switch = 'subquery_cache=off'";
        m_wire.command(set, progress);
        m_wire.command("SET SESSION sql_mode = " + quotedText(withUsualSyntax(sqlMode(progress)), mysqlDialect()),
                       progress);
    }

    Product product() const override { return m_wire.product(); }
    std::string version() const override { return (isMariaDb() ? "MariaDB " : "MySQL ") + m_wire.version(); }

    void begin(const Progress& progress) override
    {
        end();
        progress.check();
        // A read-only transaction alone does not stop DROP TABLE, which commits first.
        m_wire.command("SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY", progress);
        m_wire.command("START TRANSACTION READ ONLY, WITH CONSISTENT SNAPSHOT", progress);
        m_isInTransaction = true;
    }

    void end() override
    {
        if (!std::exchange(m_isInTransaction, false))
            return;
        Progress due;
        due.cancel();  // So the server gets only the time that it has to stop a statement.
        try {
            m_wire.command("ROLLBACK AND NO CHAIN NO RELEASE", due);
            m_wire.command("DO RELEASE_ALL_LOCKS()", due);
        } catch (const std::exception&) {
            // The connection is closed, which ends the transaction too. Its next use says so.
        }
    }

    std::vector<AnswerColumn> select(const std::string& sql, double seconds, const RowSink& sink,
                                     const Progress& progress) override
    {
        requireSingleSelect(sql, mysqlDialect());
        return run(sql, seconds, sink, progress);
    }

    std::optional<double> estimateRows(const std::string& sql, const Progress& progress) override
    {
        requireSingleSelect(sql, mysqlDialect());
        std::vector<Row> steps;
        const auto keep = [&steps](const Row& step) { steps.push_back(step); };
        const std::string explain = isMariaDb() ? "EXPLAIN " : "EXPLAIN FORMAT=TRADITIONAL ";
        const std::vector<AnswerColumn> columns = run(explain + sql, choreSeconds, keep, progress);
        return mostRowsInPlan(columns, steps);
    }

    std::vector<ListedTable> tables(const Progress& progress) override { return listTables(*this, progress); }

    std::optional<Table> describe(const syntax::Path& name, const Progress& progress) override
    {
        return describeTable(*this, name, progress);
    }

private:
    bool isMariaDb() const { return m_wire.product() == Product::MariaDb; }

    std::string sqlMode(const Progress& progress)
    {
        std::string mode;
        try {
            const auto keep = [&mode](const Row& row) { mode = textOf(row.at(0)); };
            m_wire.query("SELECT @@SESSION.sql_mode", loginSeconds, keep, progress);
        } catch (const StatementError& error) {
            throw cannotConnect(m_wire.place(), error.what());
        }
        return mode;
    }

    std::vector<AnswerColumn> run(const std::string& sql, double seconds, const RowSink& sink, const Progress& progress)
    {
        if (!m_isInTransaction)
            throw StatementError("there is no transaction");
        progress.check();
        const std::chrono::milliseconds limit(limitInMilliseconds(seconds));
        m_wire.command(isMariaDb() ? fmt::format("SET SESSION max_statement_time = {}", limit.count() / 1000.0)
                                   : fmt::format("SET SESSION max_execution_time = {}", limit.count()),
                       progress);
        if (!m_wire.isInTransaction())
            m_wire.drop("the server has rolled the transaction back");
        progress.check();
        const auto start = std::chrono::steady_clock::now();
        std::vector<AnswerColumn> columns = m_wire.query(sql, seconds, sink, progress);
        // When the limit ends SLEEP or BENCHMARK, the server answers as if nothing had happened.
        if (std::chrono::steady_clock::now() - start >= limit)
            throw StatementError("the statement has run past its time limit", {}, StatementError::Cause::TimeLimit);
        return columns;
    }

    Wire m_wire;
    bool m_isInTransaction = false;
};

std::unique_ptr<Connection> connectTo(const Address& address, const Connection::Settings& settings,
                                      const Progress& progress)
{
    return std::make_unique<MysqlConnection>(address, settings, progress);
}

}  // namespace
}  // namespace joinlens::mysql

const joinlens::Engine& joinlens::mysqlEngine()
{
    static const Engine engine{.name = "mysql",
                               .title = "MySQL or MariaDB",
                               .dialect = mysqlDialect(),
                               .otherSchemes = {"mariadb"},
                               .defaultPort = 3306,
                               .options = {"sslmode", "sslrootcert", "sslcert", "sslkey"},
                               .socketOption = "socket",
                               .connect = mysql::connectTo};
    return engine;
}
