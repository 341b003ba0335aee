#pragma once

#include "model/base/memory_budget.h"
#include "model/base/progress.h"
#include "model/nulls/outcomes.h"
#include "model/query/column_hints.h"

#include <functional>
#include <memory>
#include <optional>
#include <vector>

namespace joinlens {

class SqliteHost;

/// The few rows of a table that a query reads.
using RowsOfTable = std::function<const std::vector<Row>&(const Relation&)>;

/// Computes constants, and queries over a few rows, with the same code as any run in memory. For one thread.
/// While it lives, the rows and values of that thread are held to the default memory budget, and `now()` stands still.
/// All of it may throw `Interrupted`.
class Interpreter final : public ConstantFolder {
public:
    explicit Interpreter(const Progress& progress);
    ~Interpreter() override;

    const Progress& progress() const;
    SqliteHost& sqlite() { return *m_sqlite; }

    std::optional<Value> fold(const BoundQuery& query, ExprId id, const std::vector<Value>& operands) override;
    ConstantReader constantReader();

    // These throw `SqlError`.
    /// Of an expression that reads no table.
    Value constant(const BoundQuery& query, ExprId id);
    std::vector<Row> result(const BoundQuery& query, const RowsOfTable& tables, std::size_t maxRows);
    /// For `SELECT FROM table WHERE ...`: the places of the rows that pass.
    std::vector<std::size_t> rowsPassing(const BoundQuery& query, const std::vector<Row>& rows);

private:
    MemoryBudget m_budget;
    std::unique_ptr<SqliteHost> m_sqlite;
};

}  // namespace joinlens
