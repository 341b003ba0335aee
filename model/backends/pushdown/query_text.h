#pragma once

#include "model/query/bound_script.h"

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace joinlens::pushdown {

/// Spaces take their place, so that ranges still hold. A comment could end a line that is moved, or hold a hint.
std::string withoutComments(std::string script, Dialect dialect);

/// What stands for a column in a statement.
using Naming = std::function<std::string(ColumnRef)>;

/// The user's own SQL, cut into pieces that mean the same wherever they are put. A column that a piece reads from
/// outside itself gets a name that no other has, and so does each WITH query. Comments are left out.
/// Its functions throw `SqlError` for a piece that cannot be moved.
class QueryText {
public:
    /// The script and the query must outlive it.
    QueryText(const BoundScript& script, const BoundQuery& query);

    /// "total_2_5"
    std::string nameOf(ColumnRef column) const;
    /// It needs no brackets around it.
    std::string expression(ExprId id, const Naming& naming = {}) const;
    /// All of them.
    std::string condition(const std::vector<ExprId>& terms) const;

    /// A table's name as it is written, if FROM has no more than that and an alias.
    std::optional<std::string> plainTable(RelationId id) const;
    /// A SELECT of all its columns, in their order.
    std::string relation(RelationId id) const;
    /// The edits are made first, and take the place of any within their ranges.
    std::string block(BlockId id, std::vector<TextEdit> edits = {}) const;
    /// The statement, with the WITH queries that its pieces read.
    std::string completed(const std::string& select) const;

    /// The whole query, with its own names.
    const syntax::Query& written() const { return *m_written; }
    std::string whole() const;
    /// The word at that offset of a statement, if the statement starts with the whole query as the script has it.
    std::optional<SourceRange> wordAt(std::string_view statement, int offset) const;

private:
    enum class WithQueries { Renamed, AsWritten };

    std::optional<std::string> leaf(ExprId id, const Naming& naming) const;
    std::string spliced(SourceRange range, std::vector<TextEdit> edits, const Naming& naming,
                        WithQueries mode = WithQueries::Renamed) const;
    std::optional<TextEdit> editOf(ExprId id, SourceRange piece, const Naming& naming) const;
    std::optional<TextEdit> editOf(RelationId id, WithQueries mode) const;
    std::vector<TextEdit> aliasEdits(ExprId id, const Naming& naming) const;
    const syntax::From* fromOf(RelationId id) const;
    std::string movedName(BlockId id) const;
    std::optional<SourceRange> movedClauseOf(const syntax::Query& written) const;

    const BoundScript& m_script;
    const BoundQuery& m_query;
    std::string m_text;
    const syntax::Query* m_written = nullptr;
    std::multimap<int, ExprId> m_leaves;  // By where they begin.
    std::map<BlockId, const syntax::Cte*> m_moved;
    std::vector<SourceRange> m_movedClauses;  // The WITH clauses of which nothing stays in its place.
};

}  // namespace joinlens::pushdown
