#pragma once

#include "model/backends/memory/interpreter.h"
#include "model/import/data_table.h"
#include "model/run/backend.h"

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace joinlens {

class KeptResults;
class ScriptTables;

struct MemorySources {
    DataTables files = {};
    std::vector<std::string> unreadFiles = {};  // The paths of data files that cannot be read.
    bool mayGenerate = true;                    // Whether rows are made up if there is no data at all.
    std::vector<AssumedKey> assumedKeys = {};   // Such rows repeat none of these.
    std::shared_ptr<KeptResults> kept = {};     // What runs can take from earlier reports. May be null.
};

/// For each row, which row of one table went into it. Empty where it is padded.
using Lineage = std::vector<std::optional<std::size_t>>;

/// Holds tables as columns, and joins them one step at a time.
class MemoryBackend final : public Backend {
public:
    /// The interpreter and the script must outlive it.
    MemoryBackend(Interpreter& interpreter, const BoundScript& script, MemorySources sources);
    ~MemoryBackend() override;

    Capabilities capabilities() const override { return {.previewsFixes = true}; }
    bool generatesRows() const override;
    SharedRun open(std::shared_ptr<const BoundQuery> query, Budget budget) override;
    void follow(const BoundStatement& statement, const Run* run, Diagnostics& diagnostics) override;
    SharedGrid contents(TableId table, Fetch fetch) override;
    std::vector<Row> rowsOf(TableId table) override;
    std::vector<const InsertedRow*> originsOf(TableId table) const override;

    // For an engine that works record by record, and sets plain SQL's answer beside its own.

    /// Throws `SqlError` and `FileError`.
    void forEachRow(TableId table, const std::function<void(const Row&)>& visit);
    /// `origins` has an entry for each row, which may be null.
    void setRows(TableId table, const std::vector<const Row*>& rows, std::vector<const InsertedRow*> origins);
    /// Of the rows at a table, a join or a stage of one of this backend's runs. The step must have been run.
    static Lineage lineageOf(const Run& run, Step step, RelationId table);

private:
    SqliteHost& m_sqlite;
    const BoundScript& m_script;
    std::shared_ptr<KeptResults> m_kept;
    std::unique_ptr<ScriptTables> m_tables;
};

/// Reads the columns that the query needs of a database's tables, which keep them for any later backend.
/// Throws only `Interrupted`: running the query meets any other error again, and reports it.
void readAhead(const BoundScript& script, const BoundQuery& query, const DataTables& files, const Progress& progress);

}  // namespace joinlens
