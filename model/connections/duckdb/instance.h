#pragma once

#include "model/connections/connection.h"
#include "model/connections/duckdb/c_api.h"

#include <QTemporaryDir>

#include <map>

namespace joinlens::duck {

/// An empty DuckDB in memory, which can open only the files that it is given, and spills only into a folder of its own.
/// For one thread at a time. Its functions throw `StatementError` and `Interrupted`.
class Instance {
public:
    /// Nothing stands for NULL. What it throws ends the statement with that message. Any thread may call it.
    using TextFunction = std::function<std::optional<std::string>(std::string_view text, const Progress& progress)>;
    /// Gives the cell of a row and a column. DuckDB casts it to the column's type.
    using Cells = std::function<ValueView(std::size_t row, std::size_t column)>;

    /// Throws `ConnectionError`.
    explicit Instance(const std::vector<std::string>& files, const Connection::Settings& settings = {});

    /// A literal by which DuckDB's readers find that one file, whatever its name.
    std::string literalFor(const std::string& file);

    /// Refuses what DuckDB does not take for a single SELECT.
    std::vector<AnswerColumn> select(const std::string& sql, const Connection::RowSink& sink, const Progress& progress);
    std::vector<AnswerColumn> columnsOf(const std::string& select, const Progress& progress);
    /// For statements of our own, with small results.
    std::vector<Row> run(const std::string& sql, const Progress& progress);

    // Transactions are read-only. These throw `ConnectionError`.
    void startTransaction();
    void rollBack();
    /// Replaces the one that a failure has spoilt, if there is one.
    void renewTransaction();

    /// To a table in the schema `memory.main`.
    void append(const std::string& table, std::size_t rows, std::size_t columns, const Cells& cells,
                const Progress& progress);
    /// Gives the name by which SQL can call it.
    std::string define(TextFunction function);

private:
    class Interrupter;
    class Statement;

    void open(std::size_t maxMemory);
    void setUp(const std::string& sql);
    void lockDown(const std::vector<std::string>& files);
    [[noreturn]] void fail(const char* message, std::string_view sql, const Progress& progress) const;

    Connection::Listener m_listener;
    QTemporaryDir m_folder;
    std::map<std::string, std::string> m_links;  // By the file that they lead to.
    std::size_t m_functions = 0;
    bool m_inTransaction = false;
    std::atomic<const Progress*> m_progress = nullptr;  // Of the statement that runs.
    Owned m_database{api().close};
    Owned m_connection{api().disconnect};
};

std::string sqlName(std::string_view name);
std::string sqlText(std::string_view text);

}  // namespace joinlens::duck
