#pragma once

#include "model/data/data_table.h"
#include "model/evaluate/runner.h"
#include "model/query/bound_script.h"

namespace joinlens {

/// The rows of a script's tables, as its statements fill them one after another.
class ScriptTables {
public:
    ScriptTables(Engine& engine, const BoundScript& script, const DataTables& files, bool mayGenerate);

    /// True if the document has no data, so that rows were made up.
    bool generated() const { return m_generated; }
    /// Throws `SqlError` for a table that is only inferred while others have data, and `FileError`.
    SharedTable read(const Relation& relation);
    TableReader reader();
    SharedTable rowsOf(TableId id);
    /// Whether `rowsOf` would answer without reading a file.
    bool isAtHand(TableId id) const;
    /// Where each row stands in the script; empty unless all come from INSERT ... VALUES.
    std::vector<const InsertedRow*> originsOf(TableId id) const;

    /// For a table that is filled in some other way. `origins` has an entry for each row, which may be null.
    void setRows(TableId id, SharedTable rows, std::vector<const InsertedRow*> origins);
    /// `selected` is the result of the statement's query, if it has one. Rows that are refused get an error.
    void load(const BoundStatement& statement, const SharedTable& selected, Diagnostics& diagnostics);

private:
    struct Contents {
        SharedTable snapshot;  // Null after a change.
        bool editable = false;
        std::vector<Column> columns;
        std::vector<const InsertedRow*> origins;
        std::vector<char> replaced;
        std::vector<std::unordered_map<std::string, RowNumber>> keys;
        std::int64_t lastNumber = 0;
    };

    SharedTable fileRows(const Table& table);
    Contents& editable(TableId id);
    Value cellValue(const BoundStatement& statement, const TableColumn& column, const InsertedCell& cell);
    void insert(const Load& load, Row row, const InsertedRow* origin, SourceRange range);
    static void store(const Table& table, Contents& contents, const Row& row, const InsertedRow* origin);

    Engine& m_engine;
    const BoundScript& m_script;
    DataTables m_files;
    bool m_hasData = false;
    bool m_generated = false;
    std::map<TableId, Contents> m_contents;
};

}  // namespace joinlens
