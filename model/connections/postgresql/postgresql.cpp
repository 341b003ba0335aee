#include "model/base/json.h"
#include "model/connections/engine.h"
#include "model/connections/engine_text.h"
#include "model/connections/postgresql/schema.h"
#include "model/connections/postgresql/wire.h"
#include "model/connections/single_select.h"

#include <QJsonArray>
#include <fmt/core.h>

namespace joinlens::postgresql {
namespace {

// A read-only transaction allows these. Before version 16, the first can even lift it for the rest of the statement.
constexpr auto actingFunctions = std::to_array<std::string_view>(
    {"set_config", "dblink", "dblink_exec", "dblink_send_query", "lo_export", "pg_file_write", "pg_cancel_backend",
     "pg_terminate_backend", "pg_reload_conf", "pg_stat_reset", "pg_drop_replication_slot"});

double mostRowsIn(const QJsonValue& step)
{
    double most = step["Plan Rows"].toDouble();
    double pairs = 1;
    for (const QJsonValue input : step["Plans"].toArray()) {
        most = std::max(most, mostRowsIn(input));
        if (input["Parent Relationship"] == "Outer" || input["Parent Relationship"] == "Inner")
            pairs *= input["Plan Rows"].toDouble();
    }
    // It tries every pair, however few it keeps.
    return step["Node Type"] == "Nested Loop" ? std::max(most, pairs) : most;
}

/// All settings are local to the transaction, so none is left behind on a connection that a pooler hands on.
class PostgresqlConnection : public Connection {
public:
    PostgresqlConnection(const Address& address, const Settings& settings, const Progress& progress)
        : m_wire(address, settings, progress), m_schema(address.schema)
    {
    }

    Product product() const override { return Product::PostgreSql; }
    std::string version() const override { return "PostgreSQL " + m_wire.version(); }

    void begin(const Progress& progress) override
    {
        end();
        progress.check();
        // The first SELECT takes the snapshot. Compiling a plan takes longer than most counts do.
        m_wire.command(fmt::format("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; "
                                   "SET LOCAL standard_conforming_strings = on; SET LOCAL DateStyle = ISO; "
                                   "SET LOCAL IntervalStyle = postgres; SET LOCAL extra_float_digits = 3; "
                                   "SET LOCAL bytea_output = hex; SET LOCAL jit = off; "
                                   "SET LOCAL lock_timeout = '{}s'; SELECT 1; SAVEPOINT joinlens",
                                   lockSeconds),
                       choreSeconds, progress);
        m_isInTransaction = true;
        if (!m_schema.empty())
            putSchemaFirst(progress);
    }

    void end() override
    {
        if (!std::exchange(m_isInTransaction, false))
            return;
        Progress due;
        due.cancel();  // So the server gets only the time that it has to stop a statement.
        try {
            m_wire.command("ROLLBACK; SELECT pg_advisory_unlock_all()", stopSeconds, due);
        } catch (const std::exception&) {
            // The connection is closed, which ends the transaction too. Its next use says so.
        }
    }

    std::vector<AnswerColumn> select(const std::string& sql, double seconds, const RowSink& sink,
                                     const Progress& progress) override
    {
        requireSingleSelect(sql, standardDialect(), actingFunctions);
        return run(sql, seconds, sink, progress);
    }

    std::optional<double> estimateRows(const std::string& sql, const Progress& progress) override
    {
        const QJsonValue plan = planOf(sql, progress);
        return plan.isObject() ? std::optional(mostRowsIn(plan)) : std::nullopt;
    }

    std::optional<double> estimateResult(const std::string& sql, const Progress& progress) override
    {
        const QJsonValue plan = planOf(sql, progress);
        return plan.isObject() ? std::optional(plan["Plan Rows"].toDouble()) : std::nullopt;
    }

    std::vector<ListedTable> tables(const Progress& progress) override { return listTables(*this, progress); }

    std::optional<Table> describe(const syntax::Path& name, const Progress& progress) override
    {
        return describeTable(*this, name, progress);
    }

private:
    QJsonValue planOf(const std::string& sql, const Progress& progress)
    {
        requireSingleSelect(sql, standardDialect(), actingFunctions);
        const std::string explain = "EXPLAIN (FORMAT JSON) ";
        QJsonValue plan;
        try {
            const auto keep = [&plan](const Row& row) { plan = parseJson(textOf(row.at(0)))[0]["Plan"]; };
            run(explain + sql, choreSeconds, keep, progress);
        } catch (const StatementError& error) {
            if (!error.offset())
                throw;
            throw StatementError(error.what(), *error.offset() - static_cast<int>(explain.size()), error.cause());
        }
        return plan;
    }

    // The rest of the path stays, since extensions' operators are found by it.
    void putSchemaFirst(const Progress& progress)
    {
        const std::string schema = quotedText(m_schema, standardDialect());
        m_wire.command(fmt::format("SELECT set_config('search_path', concat_ws(', ', quote_ident({}), "
                                   "nullif(current_setting('search_path'), '')), true); SAVEPOINT joinlens",
                                   schema),
                       choreSeconds, progress);
        // PostgreSQL passes over a schema that it cannot use, and would take tables from the next.
        const std::vector<Row> current = gatheredRows(*this, "SELECT current_schema()", progress);
        if (textOf(current.at(0).at(0)) != m_schema) {
            end();
            throw cannotConnect(m_wire.place(), fmt::format("it has no schema {} that this user may use", schema));
        }
    }

    std::vector<AnswerColumn> run(const std::string& sql, double seconds, const RowSink& sink, const Progress& progress)
    {
        if (!m_isInTransaction)
            throw StatementError("there is no transaction");
        progress.check();
        // This undoes the statement before, with any set_config in it, and keeps the snapshot even if that one failed.
        m_wire.command(fmt::format("ROLLBACK TO SAVEPOINT joinlens; SET LOCAL statement_timeout = {}",
                                   limitInMilliseconds(seconds)),
                       choreSeconds, progress);
        progress.check();
        std::vector<AnswerColumn> columns;
        Row row;
        const auto read = [&](const PGresult* result) {
            for (int i = static_cast<int>(columns.size()); i < PQnfields(result); ++i)
                columns.push_back({PQfname(result, i), builtInType(PQftype(result, i), PQfmod(result, i))});
            for (int line = 0; line < PQntuples(result); ++line) {
                row.clear();
                for (int i = 0; i < PQnfields(result); ++i) {
                    const std::string_view text(PQgetvalue(result, line, i), PQgetlength(result, line, i));
                    row.push_back(PQgetisnull(result, line, i) ? Value() : valueFromEngine(text, columns[i].type));
                }
                sink(row);
            }
        };
        m_wire.query(sql, seconds, read, progress);
        return columns;
    }

    Wire m_wire;
    std::string m_schema;
    bool m_isInTransaction = false;
};

std::unique_ptr<Connection> connectTo(const Address& address, const Connection::Settings& settings,
                                      const Progress& progress)
{
    auto connection = std::make_unique<PostgresqlConnection>(address, settings, progress);
    if (!address.schema.empty()) {
        // So that a schema that is not there fails the login.
        connection->begin(progress);
        connection->end();
    }
    return connection;
}

}  // namespace
}  // namespace joinlens::postgresql

const joinlens::Engine& joinlens::postgresqlEngine()
{
    static const Engine engine{.name = "postgresql",
                               .title = "PostgreSQL",
                               .dialect = standardDialect(),
                               .otherSchemes = {"postgres"},
                               .defaultPort = 5432,
                               .options = {"sslmode", "sslrootcert", "sslcert", "sslkey"},
                               .socketOption = "host",
                               .hasSchemas = true,
                               .connect = postgresql::connectTo};
    return engine;
}
