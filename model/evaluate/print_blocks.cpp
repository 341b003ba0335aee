#include "model/evaluate/sql_printer.h"
#include "model/query/type_rules.h"
#include "model/sql/text.h"

#include <fmt/core.h>

namespace joinlens {

namespace {

std::string columnList(std::size_t width)
{
    std::vector<std::string> names;
    for (std::size_t i = 0; i < width; ++i)
        names.push_back(fmt::format("c{}", i));
    return names.empty() ? "NULL" : joined(names, ", ");
}

}  // namespace

std::string SqlPrinter::subquery(const Expr& expr)
{
    const Subquery& node = *expr.as<Subquery>();
    const std::string rows = block(node.block);
    if (node.kind == SubqueryKind::Exists)
        return "EXISTS (" + rows + ")";
    if (node.kind == SubqueryKind::Scalar)
        return "(SELECT jl_single(c0) FROM (" + rows + "))";

    std::vector<std::string> values;
    std::vector<std::string> members;
    for (std::size_t i = 0; i < expr.operands.size(); ++i) {
        values.push_back(coerced(expr.operands[i], node.coercions[i]));
        members.push_back(coercedSql(fmt::format("q.c{}", i), m_query[node.block].columns[i].type, node.coercions[i]));
    }
    const std::string value = "(" + joined(values, ", ") + ")";
    // `x op ALL (...)` is `NOT (x opposite-op ANY (...))`.
    const bool all = node.kind == SubqueryKind::All;
    const Op op = all ? opposite(node.comparison) : node.comparison;
    std::string any = fmt::format("({} IN (SELECT {} FROM ({}) q))", value, joined(members, ", "), rows);
    if (op != Op::Equal) {
        // The least value, the greatest and a NULL decide as all the rows would, and SQLite finds them only once.
        const bool shortens = members.size() == 1 && !m_query[node.block].repeats();
        const std::string deciding =
            !shortens
                ? rows
                : fmt::format(
                    "SELECT min({0}) AS c0 FROM ({1}) q HAVING count(*) > 0 UNION ALL SELECT max({0}) FROM ({1}) q "
                    "HAVING count(*) > 0 UNION ALL SELECT max(NULL) FROM ({1}) q HAVING count(*) > count(q.c0)",
                    members[0], rows);
        any = fmt::format("(WITH q AS {} ({}) SELECT CASE max(coalesce(2 * ({} {} ({})), 1)) WHEN 2 THEN 1 WHEN 1 THEN "
                          "NULL ELSE 0 END FROM q)",
                          shortens ? "MATERIALIZED" : "", deciding, value, infixSymbol(op),
                          shortens ? "q.c0" : joined(members, ", "));
    }
    return all ? "(NOT " + any + ")" : any;
}

std::string SqlPrinter::block(BlockId id)
{
    const Block& printed = m_query[id];
    const bool isTheRecursion = printed.recursive && m_blockDepth == 0 && !m_sources.resultOf(id);
    if (!printed.repeats() && !isTheRecursion)
        return fmt::format("SELECT {} FROM {}", columnList(printed.columns.size()),
                           m_sources.lend(m_sources.resultOf(id)));
    // Each use of a correlated CTE prints it again.
    constexpr int mostBlocks = 2000;
    if (++m_blocksPrinted > mostBlocks)
        throw cannotRun("This correlated subquery is too large to run.", printed.range);

    ++m_blockDepth;
    std::string sql;
    if (printed.kind == BlockKind::Select) {
        sql = select(printed);
    } else if (printed.kind == BlockKind::SetOperation) {
        sql = setOperation(id);
    } else {
        std::vector<std::string> rows;
        for (const std::vector<ExprId>& row : printed.rows) {
            std::vector<std::string> values;
            for (const ExprId value : row)
                values.push_back(fmt::format("{} AS c{}", expression(value), values.size()));
            rows.push_back("SELECT " + joined(values, ", "));
        }
        sql = joined(rows, " UNION ALL ");
    }
    --m_blockDepth;
    return sql;
}

std::string SqlPrinter::setOperation(BlockId id)
{
    const Block& printed = m_query[id];
    const std::string keyword = setOpKeyword(printed.setOp, printed.all);
    if (printed.all && printed.setOp != SetOp::Union)
        throw cannotRun(keyword + " in a correlated subquery is analysed, but cannot be run.", printed.setKeywords);
    std::vector<std::string> branches;
    for (const BlockId branch : printed.branches) {
        const Block& part = m_query[branch];
        const bool plain =
            !part.repeats() || (part.kind == BlockKind::Select && part.orderBy.empty() && !part.limited());
        branches.push_back(plain ? block(branch) : "SELECT * FROM (" + block(branch) + ")");
    }
    const std::string sql = joined(branches, " " + keyword + " ");
    if (!printed.recursive)
        return sql;
    return fmt::format("WITH RECURSIVE b{0}({1}) AS ({2}) SELECT * FROM b{0}", indexOf(id),
                       columnList(printed.columns.size()), sql);
}

std::string SqlPrinter::select(const Block& printed)
{
    if (printed.groupingSets || printed.qualify || !printed.distinctOn.empty()) {
        const char* what =
            printed.groupingSets ? "ROLLUP, CUBE or GROUPING SETS" : (printed.qualify ? "QUALIFY" : "DISTINCT ON");
        throw cannotRun(fmt::format("{} in a correlated or recursive query is analysed, but cannot be run.", what),
                        printed.range);
    }
    std::vector<std::string> columns;
    for (const OutputColumn& column : printed.columns) {
        // SQLite allows HAVING without GROUP BY only if the list itself has an aggregate.
        const bool needsAggregate = columns.empty() && printed.having && printed.groupBy.empty();
        const std::string value = expression(column.expr);
        columns.push_back(fmt::format("{} AS c{}", needsAggregate ? "iif(count(*) >= 0, " + value + ", NULL)" : value,
                                      columns.size()));
    }
    std::string sql =
        (printed.distinct ? "SELECT DISTINCT " : "SELECT ") + (columns.empty() ? "NULL" : joined(columns, ", "));
    if (printed.from)
        sql += " FROM " + source(*printed.from);
    if (printed.where)
        sql += " WHERE " + junction(Op::And, printed.where->terms);
    std::vector<std::string> keys;
    for (const ExprId key : printed.groupBy)
        keys.push_back(m_query[key].as<Literal>() ? "NULL" : coerced(key, coercionFor(m_query[key])));
    if (!keys.empty())
        sql += " GROUP BY " + joined(keys, ", ");
    if (printed.having)
        sql += " HAVING " + junction(Op::And, printed.having->terms);
    sql += sortKeys(printed.orderBy);
    if (printed.limited())
        sql += fmt::format(" LIMIT {} OFFSET {}", printed.limit ? expression(*printed.limit) : "-1",
                           printed.offset ? expression(*printed.offset) : "0");
    return sql;
}

std::string SqlPrinter::source(Source from)
{
    if (const auto* id = std::get_if<RelationId>(&from)) {
        const Relation& relation = m_query[*id];
        std::string rows;
        if (relation.kind == RelationKind::Recursion) {
            rows = fmt::format("b{}", indexOf(relation.block));
        } else if (!relation.readsBlock()) {
            rows = m_sources.lend(m_sources.rowsOf(relation));
        } else if (!m_query[relation.block].repeats()) {
            rows = m_sources.lend(m_sources.resultOf(relation.block));
        } else {
            const auto isSibling = [&](ColumnRef column) { return m_query[column.relation].owner == relation.owner; };
            if (std::ranges::any_of(m_query[relation.block].outerColumns, isSibling))
                throw cannotRun("LATERAL in a correlated or recursive query is analysed, but cannot be run.",
                                relation.range);
            rows = "(" + block(relation.block) + ")";
        }
        return fmt::format("{} AS r{}", rows, indexOf(*id));
    }
    // SQLite 3.40 gets some RIGHT and FULL JOINs wrong.
    const Join& join = m_query[std::get<JoinId>(from)];
    if (preserves(join.kind, Side::Right))
        throw cannotRun(fmt::format("A {} JOIN in a correlated or recursive query is analysed, but cannot be run.",
                                    joinKeyword(join.kind)),
                        join.keywords);
    const std::string left = source(join.left);
    const std::string right =
        std::holds_alternative<JoinId>(join.right) ? "(" + source(join.right) + ")" : source(join.right);
    return fmt::format("{} {} {} ON {}", left, join.kind == JoinKind::Left ? "LEFT JOIN" : "JOIN", right,
                       junction(Op::And, join.terms));
}

}  // namespace joinlens
