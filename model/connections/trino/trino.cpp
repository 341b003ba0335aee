#include "model/connections/engine.h"
#include "model/connections/engine_text.h"
#include "model/connections/single_select.h"
#include "model/connections/trino/values.h"
#include "model/connections/trino/wire.h"

#include <fmt/core.h>

namespace joinlens::trino {
namespace {

// Trino holds every name in lower case, quoted or not.
std::string nameAsText(const std::string& name)
{
    return quotedText(QString::fromStdString(name).toLower().toStdString(), trinoDialect());
}

std::string informationSchemaOf(const std::string& catalog)
{
    return quotedName(catalog, trinoDialect()) + ".information_schema";
}

class TrinoConnection : public Connection {
public:
    TrinoConnection(const Address& address, const Settings& settings, const Progress& progress)
        : m_wire(address, settings, progress), m_catalog(address.database), m_schema(address.schema)
    {
        logIn(progress);
    }
    ~TrinoConnection() override { rollBack(); }
    TrinoConnection(const TrinoConnection&) = delete;
    TrinoConnection& operator=(const TrinoConnection&) = delete;

    Product product() const override { return Product::Trino; }
    std::string version() const override { return "Trino " + m_version; }

    void begin(const Progress& progress) override
    {
        startTransaction(progress);
        m_hasBegun = true;
    }

    void end() override
    {
        m_hasBegun = false;
        rollBack();
    }

    std::vector<AnswerColumn> select(const std::string& sql, double seconds, const RowSink& sink,
                                     const Progress& progress) override
    {
        requireSingleSelect(sql, trinoDialect());
        if (!m_hasBegun)
            throw StatementError("there is no transaction");
        // A statement that fails or is stopped takes its transaction with it.
        if (!m_isTransactionSound)
            startTransaction(progress);
        m_isTransactionSound = false;
        std::vector<AnswerColumn> columns = m_wire.query(sql, seconds, sink, progress);
        m_isTransactionSound = true;
        return columns;
    }

    /// Most connectors have no statistics to estimate by, and asking takes as long as a small count.
    std::optional<double> estimateRows(const std::string& /*sql*/, const Progress& /*progress*/) override
    {
        return std::nullopt;
    }

    std::vector<ListedTable> tables(const Progress& progress) override
    {
        if (m_catalog.empty())
            return {};
        const std::string sql = fmt::format(
            "SELECT table_schema, table_name FROM {}.tables WHERE table_schema {} ORDER BY 1, 2",
            informationSchemaOf(m_catalog), m_schema.empty() ? "<> 'information_schema'" : "= " + nameAsText(m_schema));
        std::vector<ListedTable> tables;
        for (const Row& row : gatheredRows(*this, sql, progress))
            tables.push_back(
                {.schema = textOf(row[0]), .name = textOf(row[1]), .isFoundUnqualified = !m_schema.empty()});
        return tables;
    }

    std::optional<Table> describe(const syntax::Path& name, const Progress& progress) override
    {
        if (name.empty() || name.size() > 3)
            return std::nullopt;
        const std::string& catalog = name.size() > 2 ? name[0].text : m_catalog;
        const std::string& schema = name.size() > 1 ? name[name.size() - 2].text : m_schema;
        if (catalog.empty() || schema.empty())
            return std::nullopt;
        const std::vector<Row> columns = columnsOf(catalog, schema, name.back().text, progress);
        if (columns.empty())
            return std::nullopt;
        enum Field { Schema, TableName, Name, Declared, IsNotNull };
        Table table;
        table.database =
            (equalsIgnoringCase(catalog, m_catalog) ? "" : asciiLower(catalog) + '.') + textOf(columns[0][Schema]);
        table.name = textOf(columns[0][TableName]);
        table.origin = TableOrigin::Outside;
        for (const Row& column : columns) {
            SqlType type = typeFrom(textOf(column[Declared]));
            type.declared = true;
            table.columns.push_back({.name = textOf(column[Name]),
                                     .type = type,
                                     .declaredType = textOf(column[Declared]),
                                     .collation = type == TypeKind::Unknown ? Collation::Linguistic : Collation::Binary,
                                     .notNull = isTruth(column[IsNotNull])});
        }
        return table;
    }

private:
    // Trino keeps no session, and would not mind a catalog or a schema that is not there until a table is wanted.
    void logIn(const Progress& progress)
    {
        std::string sql = "SELECT version(), COUNT(*)";
        if (!m_catalog.empty())
            sql += fmt::format(" FROM {}.schemata WHERE schema_name = {}", informationSchemaOf(m_catalog),
                               nameAsText(m_schema.empty() ? "information_schema" : m_schema));
        Row answer(2);
        try {
            const auto keep = [&answer](const Row& row) { answer = row; };
            m_wire.query(sql, 2 * loginSeconds, keep, progress);
        } catch (const ServerError& error) {
            throw cannotConnect(m_wire.place(), error.what());
        } catch (const StatementError&) {
            throw cannotConnect(m_wire.place(), noAnswer);
        }
        if (!m_schema.empty() && !isTruth(answer.back()))
            throw cannotConnect(m_wire.place(), "it has no schema " + nameAsText(m_schema) + " that this user may use");
        m_version = textOf(answer.front());
    }

    void startTransaction(const Progress& progress)
    {
        rollBack();
        try {
            m_wire.query("START TRANSACTION READ ONLY", choreSeconds, {}, progress);
        } catch (const StatementError& error) {
            throw connectionLost(m_wire.place(), error.what());
        }
        if (!m_wire.isInTransaction())
            throw connectionLost(m_wire.place(), "it has not started a read-only transaction");
        m_isTransactionSound = true;
    }

    void rollBack()
    {
        m_isTransactionSound = false;
        if (!m_wire.isInTransaction())
            return;
        Progress due;
        due.limitTo(stopSeconds);
        try {
            m_wire.query("ROLLBACK", choreSeconds, {}, due);
        } catch (const std::exception&) {
            // The server ends a transaction that is left idle.
        }
        m_wire.forgetTransaction();
    }

    std::vector<Row> columnsOf(const std::string& catalog, const std::string& schema, const std::string& table,
                               const Progress& progress)
    {
        const std::string sql =
            fmt::format("SELECT table_schema, table_name, column_name, data_type, is_nullable = 'NO' FROM {}.columns "
                        "WHERE table_schema = {} AND table_name = {} ORDER BY ordinal_position",
                        informationSchemaOf(catalog), nameAsText(schema), nameAsText(table));
        try {
            return gatheredRows(*this, sql, progress);
        } catch (const ServerError& error) {
            if (error.name() != "CATALOG_NOT_FOUND")
                throw;
            return {};
        }
    }

    Wire m_wire;
    std::string m_catalog;
    std::string m_schema;
    std::string m_version;
    bool m_hasBegun = false;
    bool m_isTransactionSound = false;
};

std::unique_ptr<Connection> connectTo(const Address& address, const Connection::Settings& settings,
                                      const Progress& progress)
{
    return std::make_unique<TrinoConnection>(address, settings, progress);
}

}  // namespace
}  // namespace joinlens::trino

const joinlens::Engine& joinlens::trinoEngine()
{
    static const Engine engine{.name = "trino",
                               .title = "Trino",
                               .dialect = trinoDialect(),
                               .tlsScheme = "trinos",
                               .defaultPort = 8080,
                               .options = {"sslrootcert", "sslcert", "sslkey"},
                               .hasSchemas = true,
                               .connect = trino::connectTo};
    return engine;
}
