#include "model/backends/memory/interpreter.h"

#include "model/backends/memory/runner.h"
#include "model/backends/memory/sql_printer.h"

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
        const auto number = static_cast<std::size_t>(found - m_expr.operands.begin()) + 1;
        m_used = std::max(m_used, number);
        return fmt::format("?{}", number);
    }
    std::size_t used() const { return m_used; }

private:
    const Expr& m_expr;
    std::size_t m_used = 0;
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
    std::vector<ValueView> parameters(operands.size());
    std::ranges::transform(operands, parameters.begin(), &Value::view);
    Operands sources(query[id]);
    SqlPrinter printer(m_sqlite, query, sources);
    return unlessItFails([&] {
        const std::string sql = printer.expression(id);
        return m_sqlite.value(sql, Values(parameters).first(sources.used()));
    });
}

ConstantReader constantReader(SqliteHost& sqlite)
{
    return [&sqlite](const BoundQuery& query, ExprId id) {
        return unlessItFails([&] { return constantValue(sqlite, query, id); });
    };
}

}  // namespace joinlens
