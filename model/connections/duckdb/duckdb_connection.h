#pragma once

#include "model/connections/duckdb/instance.h"

namespace joinlens::duck {

/// The address's database is attached only during a transaction, so that others can write to it in between.
class DuckDbConnection : public Connection {
public:
    /// It may read `files` too. Throws `ConnectionError`.
    DuckDbConnection(const Address& address, std::vector<std::string> files, const Settings& settings,
                     const Progress& progress);

    Product product() const override { return Product::DuckDb; }
    std::string version() const override;
    void begin(const Progress& progress) override;
    void end() override;
    std::vector<AnswerColumn> select(const std::string& sql, double seconds, const RowSink& sink,
                                     const Progress& progress) override;
    std::optional<double> estimateRows(const std::string& sql, const Progress& progress) override;
    std::vector<ListedTable> tables(const Progress& progress) override;
    std::optional<Table> describe(const syntax::Path& name, const Progress& progress) override;

protected:
    Instance& instance() { return m_instance; }
    /// Makes a schema in the catalog `memory`, whose tables are found without its name.
    void addSchema(const std::string& schema, const Progress& progress);
    const std::vector<std::string>& addedSchemas() const { return m_addedSchemas; }
    /// Lets the work change what is in memory. The database's file stays read-only.
    void outsideTransaction(const std::function<void()>& work);

private:
    /// A failure spoils DuckDB's transaction, so this starts another. Nobody can have changed the locked file.
    template <typename Work>
    auto recovering(const Work& work);
    void attach(const Progress& progress);

    std::string m_file;
    std::string m_catalog;  // The name under which it is attached.
    std::vector<std::string> m_addedSchemas;
    bool m_attached = false;
    Instance m_instance;
};

}  // namespace joinlens::duck
