#pragma once

#include "model/backends/memory/interpreter.h"

namespace joinlens {

struct PrintLeases;

/// Computes expressions for one row at a time, with the same SQL as for sets of rows.
class RowProgram {
public:
    /// Gives the value of a column, an aggregate or a lambda's variable in the current row.
    using Reader = std::function<ValueView(ExprId)>;

    /// Throws `SqlError` for what cannot be run.
    RowProgram(Interpreter& interpreter, const BoundQuery& query, std::vector<ExprId> expressions)
        : RowProgram(interpreter.sqlite(), query, std::move(expressions))
    {
    }
    RowProgram(SqliteHost& sqlite, const BoundQuery& query, std::vector<ExprId> expressions);

    /// What it asks its reader for, each shape once.
    std::vector<ExprId> inputs() const;

    /// One value for each expression. Throws `SqlError` and `Interrupted`.
    Row run(const Reader& read) const;
    /// Whether all are TRUE.
    bool passes(const Reader& read) const;

private:
    SqliteHost& m_sqlite;
    const BoundQuery& m_query;
    std::vector<ExprId> m_expressions;
    std::string m_sql;  // For those that are not inputs themselves.
    std::vector<ExprId> m_parameters;
    std::shared_ptr<const PrintLeases> m_leases;
};

}  // namespace joinlens
