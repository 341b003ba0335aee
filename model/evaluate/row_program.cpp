#include "model/evaluate/row_program.h"

#include "model/evaluate/sql_printer.h"
#include "model/sql/text.h"

namespace joinlens {

class RowProgram::Sources final : public PrintSources {
public:
    explicit Sources(RowProgram& program) : m_program(program) {}

    std::optional<std::string> known(ExprId id) override
    {
        if (!m_program.isInput(id))
            return std::nullopt;
        std::vector<ExprId>& parameters = m_program.m_parameters;
        const auto same =
            std::ranges::find_if(parameters, [&](ExprId other) { return m_program.m_query.sameShape(id, other); });
        const auto index = static_cast<std::size_t>(same - parameters.begin());
        if (same == parameters.end())
            parameters.push_back(id);
        return "?" + std::to_string(index + 1);
    }
    std::optional<std::string> computedAhead(Op /*op*/, const std::vector<ExprId>& /*terms*/) override
    {
        return std::nullopt;
    }
    std::string lend(SharedTable table) override
    {
        return m_program.m_leases.emplace_back(m_program.m_engine.tableSlots().lend(std::move(table))).name();
    }
    SharedTable rowsOf(const Relation& table) override { throw noSubqueries(table.range); }
    SharedTable resultOf(BlockId block) override { throw noSubqueries(m_program.m_query[block].range); }

private:
    static SqlError noSubqueries(SourceRange range)
    {
        return cannotRun("A subquery cannot be run for single records.", range);
    }

    RowProgram& m_program;
};

RowProgram::RowProgram(Engine& engine, const BoundQuery& query, std::vector<ExprId> expressions)
    : m_engine(engine), m_query(query), m_expressions(std::move(expressions))
{
    Sources sources(*this);
    SqlPrinter printer(query, sources);
    for (const ExprId id : m_expressions) {
        if (!isInput(id))
            m_sql += (m_sql.empty() ? "SELECT " : ", ") + printer.expression(id);
    }
}

bool RowProgram::isInput(ExprId id) const
{
    const Expr& expr = m_query[id];
    return expr.as<ColumnRef>() || (expr.as<Call>() && expr.as<Call>()->isAggregate());
}

Row RowProgram::run(const Reader& read) const
{
    Row values(m_expressions.size());
    for (std::size_t i = 0; i < values.size(); ++i) {
        if (isInput(m_expressions[i]))
            values[i] = Value(read(m_expressions[i]));
    }
    if (m_sql.empty())
        return values;
    std::vector<ValueView> parameters(m_parameters.size());
    std::ranges::transform(m_parameters, parameters.begin(), read);
    try {
        m_engine.run(m_sql, parameters, [&](const Statement& computed) {
            int column = 0;
            for (std::size_t i = 0; i < values.size(); ++i) {
                if (!isInput(m_expressions[i]))
                    values[i] = Value(computed[column++]);
            }
        });
    } catch (const SqliteError& error) {
        throw cannotRun("This cannot be run: " + std::string(error.what()) + ".",
                        spanning(m_query[m_expressions.front()].range, m_query[m_expressions.back()].range));
    }
    return values;
}

bool RowProgram::passes(const Reader& read) const
{
    return std::ranges::all_of(run(read), [](const Value& test) { return test.view().number() != 0; });
}

}  // namespace joinlens
