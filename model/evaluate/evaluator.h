#pragma once

#include "model/evaluate/engine.h"
#include "model/evaluate/query_run.h"

namespace joinlens {

/// The rows of a stored table. May throw `SqlError`.
using TableReader = std::function<SharedTable(const Relation&)>;

/// Has SQLite compute the expressions of one query over sets of rows. Throws `SqlError` and `Interrupted`.
class Evaluator {
public:
    /// Subqueries that do not repeat are taken from `run`, and must be finished there by the time they are needed.
    Evaluator(Engine& engine, const BoundQuery& query, const QueryRun& run, TableReader tables, std::size_t maxRows);

    const BoundQuery& query() const { return m_query; }
    const Progress& progress() const { return m_engine.progress(); }
    SharedTable rowsOf(const Relation& relation) const;
    void checkRowCount(std::size_t rows, std::string_view what, SourceRange range) const;

    Columns values(const SharedRowSet& rows, const std::vector<ExprId>& expressions);
    ColumnView values(const SharedRowSet& rows, ExprId id, Coercion coercion);
    /// Values that are equal, and sort, as the expressions' do.
    Columns sortKeys(const SharedRowSet& rows, const std::vector<ExprId>& expressions);
    /// For each row, whether all the terms are TRUE.
    std::vector<char> passes(const SharedRowSet& rows, const std::vector<ExprId>& terms);
    /// `groups` numbers the rows, which are in its order. Without it there is one group, even of no rows.
    Columns aggregates(const SharedRowSet& rows, const std::optional<ColumnView>& groups,
                       const std::vector<ExprId>& calls);
    ColumnView window(const SharedRowSet& rows, ExprId call);
    SharedTable recursion(BlockId block);
    /// The rows of a LATERAL subquery for each of the left rows in turn, and the left row that each is for.
    std::pair<SharedTable, RowNumbers> lateral(const SharedRowSet& left, BlockId block);

private:
    class Frame;

    Engine& m_engine;
    const BoundQuery& m_query;
    const QueryRun& m_run;
    TableReader m_tables;
    std::size_t m_maxRows;
};

}  // namespace joinlens
