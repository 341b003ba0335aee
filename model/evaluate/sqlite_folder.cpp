#include "model/evaluate/sqlite_folder.h"

#include "model/evaluate/runner.h"
#include "model/evaluate/sql_printer.h"

#include <fmt/core.h>

namespace joinlens {

namespace {

/// Prints the operands of one expression as parameters.
class Operands final : public PrintSources {
public:
    explicit Operands(const Expr& expr) : m_expr(expr) {}

    std::optional<std::string> known(ExprId id) override
    {
        const auto found = std::ranges::find(m_expr.operands, id);
        if (found == m_expr.operands.end())
            return std::nullopt;
        return fmt::format("?{}", found - m_expr.operands.begin() + 1);
    }
    std::optional<std::string> computedAhead(Op /*op*/, const std::vector<ExprId>& /*terms*/) override
    {
        return std::nullopt;
    }
    std::string lend(SharedTable /*table*/) override { throw needsRows(); }
    SharedTable rowsOf(const Relation& /*table*/) override { throw needsRows(); }
    SharedTable resultOf(BlockId /*block*/) override { throw needsRows(); }

private:
    SqlError needsRows() const { return cannotRun("This is not a constant.", m_expr.range); }

    const Expr& m_expr;
};

template <typename Compute>
std::optional<Value> unlessItFails(const Compute& compute)
{
    try {
        return compute();
    } catch (const SqlError&) {
        return std::nullopt;
    } catch (const SqliteError&) {
        return std::nullopt;
    }
}

}  // namespace

std::optional<Value> SqliteFolder::fold(const BoundQuery& query, ExprId id, const std::vector<Value>& operands)
{
    std::vector<ValueView> parameters;
    parameters.reserve(operands.size());
    for (const Value& operand : operands) {
        // SQLite's date functions read the clock when given this.
        if (operand.view().isText() && query[id].as<Call>() && operand.view().bytes == "now")
            return std::nullopt;
        parameters.push_back(operand.view());
    }
    Operands sources(query[id]);
    return unlessItFails([&] { return m_engine.value(SqlPrinter(query, sources).expression(id), parameters); });
}

std::optional<Value> SqliteFolder::compare(Op op, Coercion coercion, const Value& a, const Value& b)
{
    const std::string sql = fmt::format("{} {} {}", coercedSql("?1", Type::Unknown, coercion), infixSymbol(op),
                                        coercedSql("?2", Type::Unknown, coercion));
    return unlessItFails([&] { return m_engine.value(sql, {a.view(), b.view()}); });
}

ConstantReader constantReader(Engine& engine)
{
    return [&engine](const BoundQuery& query, ExprId id) {
        return unlessItFails([&] { return constantValue(engine, query, id); });
    };
}

}  // namespace joinlens
