#pragma once

#include "model/data/columns.h"
#include "model/query/bound_query.h"

namespace joinlens {

/// What printed SQL reads from.
class PrintSources {
public:
    virtual ~PrintSources() = default;

    /// SQL for an expression whose values are at hand.
    virtual std::optional<std::string> known(ExprId id) = 0;
    /// SQL for the terms' AND or OR, computed ahead because SQLite could not parse it in place.
    virtual std::optional<std::string> computedAhead(Op op, const std::vector<ExprId>& terms) = 0;
    /// The name under which SQLite can read the table.
    virtual std::string lend(SharedTable table) = 0;
    virtual SharedTable rowsOf(const Relation& table) = 0;
    /// Of a block that does not repeat.
    virtual SharedTable resultOf(BlockId block) = 0;
};

/// Prints a bound query as SQLite's SQL, with every conversion explicit. No name or text of the user's becomes syntax.
/// Throws `SqlError` for what SQLite cannot run.
class SqlPrinter {
public:
    SqlPrinter(const BoundQuery& query, PrintSources& sources) : m_query(query), m_sources(sources) {}

    std::string expression(ExprId id);
    std::string coerced(ExprId id, Coercion coercion);
    std::string junction(Op op, const std::vector<ExprId>& terms);
    /// An aggregate, whose rows the caller has put in the order that it asks for.
    std::string presortedAggregate(ExprId id);
    /// A whole query, with the columns c0, c1, ...
    std::string block(BlockId id);

private:
    // print_expressions.cpp
    std::string computed(ExprId id);
    std::string operation(ExprId id);
    std::string member(const Expr& expr);
    std::string test(const Expr& expr);
    std::string pattern(const Expr& expr);
    std::string inList(const Expr& expr);
    std::string caseExpression(const Expr& expr);
    std::string arithmetic(ExprId id);
    std::string dateArithmetic(const Expr& expr);
    std::string cast(const Expr& expr);
    std::string asText(ExprId id);
    std::string asTruth(ExprId id);
    std::string converted(ExprId id, Type type);
    std::string call(const Expr& expr, bool presorted);
    std::string window(const Window& window);
    std::string sortKeys(const std::vector<SortKey>& keys);

    // print_blocks.cpp
    std::string subquery(const Expr& expr);
    std::string select(const Block& printed);
    std::string setOperation(BlockId id);
    std::string source(Source from);

    const BoundQuery& m_query;
    PrintSources& m_sources;
    int m_depth = 0;
    int m_blockDepth = 0;  // Inside a block, nothing can be computed ahead.
    int m_blocksPrinted = 0;
};

std::string literalSql(ValueView value);
/// `type` is that of the expression which `sql` computes.
std::string coercedSql(std::string sql, Type type, Coercion coercion);
SqlError cannotRun(const std::string& why, SourceRange range);

}  // namespace joinlens
