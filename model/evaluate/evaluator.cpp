#include "model/evaluate/evaluator.h"

#include "model/evaluate/sql_printer.h"
#include "model/query/type_rules.h"
#include "model/sql/text.h"

#include <fmt/core.h>

namespace joinlens {

/// One statement over a set of rows. While it is printed, it collects the columns that it reads;
/// SQLite then sees just those, as the table `f`.
class Evaluator::Frame final : public PrintSources {
public:
    Frame(Evaluator& owner, SharedRowSet rows, bool asParameters = false)
        : printer(owner.m_query, *this), m_owner(owner), m_rows(std::move(rows)), m_asParameters(asParameters)
    {
    }

    std::optional<std::string> known(ExprId id) override
    {
        const BoundQuery& query = m_owner.m_query;
        const auto* column = query[id].as<ColumnRef>();
        if (const auto seen = column ? m_names.find(*column) : m_names.end(); seen != m_names.end())
            return seen->second;
        if (query[id].as<Literal>())
            return std::nullopt;
        const std::optional<ColumnView> values = m_rows->find(query, id);
        if (!values)
            return std::nullopt;
        return column ? m_names[*column] = add(*values) : add(*values);
    }

    std::optional<std::string> computedAhead(Op op, const std::vector<ExprId>& terms) override
    {
        Frame inner(m_owner, m_rows);
        const std::string sql = op == Op::Row ? inner.printer.expression(terms[0]) : inner.printer.junction(op, terms);
        return add(inner.select({sql}, m_owner.m_query[terms[0]].range).front());
    }

    std::string lend(SharedTable table) override
    {
        return m_leases.emplace_back(m_owner.m_engine.tableSlots().lend(std::move(table))).name();
    }
    SharedTable rowsOf(const Relation& table) override { return m_owner.rowsOf(table); }
    SharedTable resultOf(BlockId block) override { return m_owner.m_run.blocks[block].result; }

    std::string add(ColumnView values)
    {
        m_columns.push_back(std::move(values));
        return m_asParameters ? fmt::format("?{}", m_columns.size()) : fmt::format("f.c{}", m_columns.size() - 1);
    }

    const Columns& columns() const { return m_columns; }

    void run(const std::string& sql, const std::vector<ValueView>& parameters, SourceRange range,
             const std::function<void(const Statement&)>& onRow)
    {
        try {
            m_owner.m_engine.run(sql, parameters, onRow);
        } catch (const SqliteError& error) {
            const std::string_view cause = error.what();
            if (cause.starts_with("parser stack overflow") || cause.starts_with("Expression tree is too large"))
                throw cannotRun("This correlated or recursive query is nested too deeply for SQLite to run.", range);
            if (cause.starts_with("no such column") || cause.starts_with("circular reference"))
                throw cannotRun("SQLite cannot run a subquery that is correlated or recursive in this way.", range);
            throw cannotRun(fmt::format("This cannot be run: {}.", cause), range);
        }
    }

    void scan(const std::vector<std::string>& list, bool grouped, SourceRange range,
              const std::function<void(const Statement&)>& onRow)
    {
        const TableSlots::Lease frame = m_owner.m_engine.tableSlots().lend(tableOf(m_columns, m_rows->size()), grouped);
        run(fmt::format("SELECT {} FROM {} f{}", joined(list, ", "), frame.name(), grouped ? " GROUP BY f.c0" : ""), {},
            range, onRow);
    }

    Columns select(const std::vector<std::string>& list, SourceRange range, bool grouped = false)
    {
        std::vector<Column> results(list.size());
        scan(list, grouped, range, [&results](const Statement& row) {
            for (int i = 0; i < std::ssize(results); ++i)
                results[i].append(row[i]);
        });
        return viewsOf(std::move(results));
    }

    SqlPrinter printer;

private:
    Evaluator& m_owner;
    SharedRowSet m_rows;
    bool m_asParameters;
    Columns m_columns;
    std::map<ColumnRef, std::string> m_names;
    std::vector<TableSlots::Lease> m_leases;
};

namespace {

// SQLite allows 2,000 columns in a table or a result.
constexpr std::size_t mostAtOnce = 100;

}  // namespace

Evaluator::Evaluator(Engine& engine, const BoundQuery& query, const QueryRun& run, TableReader tables,
                     std::size_t maxRows)
    : m_engine(engine), m_query(query), m_run(run), m_tables(std::move(tables)), m_maxRows(maxRows)
{
}

SharedTable Evaluator::rowsOf(const Relation& relation) const
{
    if (relation.isTable())
        return m_tables(relation);
    if (relation.readsBlock() && m_run.blocks[relation.block].result)
        return m_run.blocks[relation.block].result;
    if (relation.kind == RelationKind::Unknown)
        throw cannotRun(fmt::format("The table function {} is analysed, but cannot be run.", asciiUpper(relation.name)),
                        relation.range);
    throw cannotRun(
        "A LATERAL subquery can be run only as the right side of an inner or LEFT join to the tables that it reads.",
        relation.range);
}

void Evaluator::checkRowCount(std::size_t rows, std::string_view what, SourceRange range) const
{
    if (rows > m_maxRows) {
        throw SqlError(
            "too-many-rows",
            fmt::format(
                "This {} makes more than {}. Check its condition, or raise the row limit (Query menu, or --max-rows).",
                what, counted(m_maxRows, "row")),
            range);
    }
}

Columns Evaluator::values(const SharedRowSet& rows, const std::vector<ExprId>& expressions)
{
    Columns columns(expressions.size());
    for (std::size_t next = 0; next < expressions.size();) {
        Frame frame(*this, rows);
        std::vector<std::size_t> places;
        std::vector<std::string> list;
        for (; next < expressions.size() && list.size() < mostAtOnce; ++next) {
            if (std::optional<ColumnView> ready = rows->find(m_query, expressions[next])) {
                columns[next] = std::move(*ready);
            } else {
                places.push_back(next);
                list.push_back(frame.printer.expression(expressions[next]));
            }
        }
        if (list.empty())
            break;
        const Columns computed = frame.select(
            list, spanning(m_query[expressions[places.front()]].range, m_query[expressions[places.back()]].range));
        for (std::size_t i = 0; i < places.size(); ++i)
            columns[places[i]] = computed[i];
    }
    return columns;
}

ColumnView Evaluator::values(const SharedRowSet& rows, ExprId id, Coercion coercion)
{
    if (coercedSql("", m_query[id].type, coercion).empty())
        return values(rows, std::vector{id}).front();
    Frame frame(*this, rows);
    return frame.select({frame.printer.coerced(id, coercion)}, m_query[id].range).front();
}

Columns Evaluator::sortKeys(const SharedRowSet& rows, const std::vector<ExprId>& expressions)
{
    Columns keys = values(rows, expressions);
    for (std::size_t i = 0; i < keys.size(); ++i) {
        if (const Coercion coercion = coercionFor(m_query[expressions[i]]); coercion != Coercion::None)
            keys[i] = values(rows, expressions[i], coercion);
    }
    return keys;
}

std::vector<char> Evaluator::passes(const SharedRowSet& rows, const std::vector<ExprId>& terms)
{
    if (terms.empty())
        return std::vector<char>(rows->size(), 1);
    Frame frame(*this, rows);
    std::vector<char> passed;
    passed.reserve(rows->size());
    // Unlike a bare AND, CASE stops at the first term that fails, and so spares the subqueries after it.
    frame.scan({"CASE WHEN " + frame.printer.junction(Op::And, terms) + " THEN 1 ELSE 0 END"}, false,
               spanning(m_query[terms.front()].range, m_query[terms.back()].range),
               [&passed](const Statement& row) { passed.push_back(static_cast<char>(row[0].integer)); });
    return passed;
}

Columns Evaluator::aggregates(const SharedRowSet& rows, const std::optional<ColumnView>& groups,
                              const std::vector<ExprId>& calls)
{
    Columns results;
    for (std::size_t first = 0; first < calls.size(); first += mostAtOnce) {
        Frame frame(*this, rows);
        if (groups)
            frame.add(*groups);
        std::vector<std::string> list;
        for (std::size_t i = first; i < std::min(first + mostAtOnce, calls.size()); ++i)
            list.push_back(frame.printer.presortedAggregate(calls[i]));
        append(results, frame.select(list, m_query[calls[first]].range, groups.has_value()));
    }
    return results;
}

ColumnView Evaluator::window(const SharedRowSet& rows, ExprId call)
{
    Frame frame(*this, rows);
    const Columns computed = frame.select({"f.rowid", frame.printer.expression(call)}, m_query[call].range);
    RowNumbers places(rows->size());
    for (std::size_t i = 0; i < places.size(); ++i)
        places[computed[0][i].integer] = static_cast<RowNumber>(i);
    return {computed[1].values, share(std::move(places))};
}

SharedTable Evaluator::recursion(BlockId block)
{
    Frame frame(*this, RowSet::unit());
    std::vector<Column> columns(m_query[block].columns.size());
    std::size_t size = 0;
    frame.run(frame.printer.block(block), {}, m_query[block].range, [&](const Statement& row) {
        checkRowCount(++size, "recursion", m_query[block].setKeywords);
        for (int i = 0; i < std::ssize(columns); ++i)
            columns[i].append(row[i]);
    });
    return tableOf(viewsOf(std::move(columns)), size);
}

std::pair<SharedTable, RowNumbers> Evaluator::lateral(const SharedRowSet& left, BlockId block)
{
    Frame frame(*this, left, true);
    const std::string sql = frame.printer.block(block);
    std::vector<Column> columns(m_query[block].columns.size());
    RowNumbers owners;
    for (std::size_t leftRow = 0; leftRow < left->size(); ++leftRow) {
        progress().tick(leftRow * 64);
        std::vector<ValueView> parameters;
        for (const ColumnView& column : frame.columns())
            parameters.push_back(column[leftRow]);
        frame.run(sql, parameters, m_query[block].range, [&](const Statement& row) {
            owners.push_back(static_cast<RowNumber>(leftRow));
            checkRowCount(owners.size(), "subquery", m_query[block].range);
            for (int i = 0; i < std::ssize(columns); ++i)
                columns[i].append(row[i]);
        });
    }
    return {tableOf(viewsOf(std::move(columns)), owners.size()), owners};
}

}  // namespace joinlens
