#include "model/kylin/join_graph.h"

#include "model/base/text.h"
#include "model/kylin/non_null_tables.h"
#include "model/query/describe.h"
#include "model/query/walk.h"

#include <fmt/core.h>

namespace joinlens::kylin {

std::string canonicalText(const Condition& condition, bool negated)
{
    if (condition.op == "NOT" && condition.operands.size() == 1)
        return canonicalText(condition.operands[0], !negated);
    const bool junction = condition.op == "AND" || condition.op == "OR";
    std::vector<std::string> parts;
    for (std::vector<Condition> pending(condition.operands.rbegin(), condition.operands.rend()); !pending.empty();) {
        const Condition operand = std::move(pending.back());
        pending.pop_back();
        if (junction && operand.op == condition.op)
            append(pending, operand.operands);
        else
            parts.push_back(canonicalText(operand, junction && negated));
    }
    if (junction) {
        std::sort(parts.begin(), parts.end());
        return parts.size() == 1 ? parts[0]
                                 : "(" + joined(parts, (condition.op == "AND") != negated ? " AND " : " OR ") + ")";
    }
    for (Op op : {Op::Equal, Op::NotEqual, Op::Less, Op::LessOrEqual, Op::Greater, Op::GreaterOrEqual}) {
        if (condition.op != infixSymbol(op) || parts.size() != 2)
            continue;
        op = negated ? opposite(op) : op;
        const bool swap = parts[1] < parts[0];
        return parts[swap ? 1 : 0] + " " + std::string(infixSymbol(swap ? mirrored(op) : op)) + " "
               + parts[swap ? 0 : 1];
    }
    return (negated ? "NOT " : "") + condition.op + (parts.empty() ? "" : "(" + joined(parts, ", ") + ")");
}

std::optional<ColumnRef> tableColumn(const BoundQuery& query, ExprId id)
{
    while (const auto* column = query[asWritten(query, id)].as<ColumnRef>()) {
        const Relation& relation = query[column->relation];
        if (!mergesIntoContext(query, relation) || column->column >= std::ssize(query[relation.block].columns))
            return *column;
        id = query[relation.block].columns[column->column].expr;
    }
    return std::nullopt;
}

Condition conditionOf(const BoundQuery& query, ExprId id)
{
    const Expr& expr = query[asWritten(query, id)];
    if (const std::optional<ColumnRef> column = tableColumn(query, id))
        return {asciiUpper(query[column->relation].name + "." + query[*column].name)};
    if (const auto* literal = expr.as<Literal>())
        return {plainText(literal->value.view())};
    const auto* operation = expr.as<Operation>();
    const auto* call = expr.as<Call>();
    if (!operation && !call)
        return {asciiUpper(describe(query, id))};
    if (expr.is(Op::Between))
        return {"AND",
                {{">=", {conditionOf(query, expr.operands[0]), conditionOf(query, expr.operands[1])}},
                 {"<=", {conditionOf(query, expr.operands[0]), conditionOf(query, expr.operands[2])}}}};
    Condition condition{call ? asciiUpper(call->clauses->name) : std::string(infixSymbol(operation->op))};
    if (expr.is(Op::Not) || expr.is(Op::IsNull))
        condition.op = expr.is(Op::Not) ? "NOT" : "IS_NULL";
    else if (operation && condition.op.empty())
        condition.op = fmt::format("OP{}{}", static_cast<int>(operation->op), operation->detail);
    for (const ExprId operand : expr.operands)
        condition.operands.push_back(conditionOf(query, operand));
    return condition;
}

std::vector<int> joinsInOrder(const JoinGraph& graph)
{
    std::vector<int> order;
    std::vector<bool> placed(graph.tables.size());
    placed[0] = true;
    for (std::size_t round = 0; order.size() < graph.joins.size() && round < graph.joins.size(); ++round) {
        for (int i = 0; i < std::ssize(graph.joins); ++i) {
            if (placed[graph.joins[i].parent] && !placed[graph.joins[i].child]) {
                placed[graph.joins[i].child] = true;
                order.push_back(i);
            }
        }
    }
    return order;
}

std::string nameOf(const JoinGraph& graph, int table)
{
    const GraphTable& named = graph.tables[table];
    const bool once = std::ranges::count(graph.tables, named.identity, &GraphTable::identity) == 1;
    return once ? named.identity.substr(named.identity.find('.') + 1) : named.alias;
}

std::string aliasesOf(const JoinGraph& graph)
{
    std::vector<std::string> aliases;
    for (const GraphTable& table : graph.tables)
        aliases.push_back(table.alias);
    return shortened(joined(aliases, ", "), 60);
}

std::string describeJoin(const JoinGraph& graph, const GraphJoin& join)
{
    return fmt::format("{} {} {}", nameOf(graph, join.parent), joinKeyword(join.kind), nameOf(graph, join.child));
}

std::string keysOf(const JoinGraph& graph, const GraphJoin& join)
{
    std::vector<std::string> terms;
    for (std::size_t i = 0; i < join.parentColumns.size(); ++i)
        terms.push_back(fmt::format("{}.{} = {}.{}", graph.tables[join.parent].alias, join.parentColumns[i],
                                    graph.tables[join.child].alias, join.childColumns[i]));
    if (!join.nonEqui.empty())
        terms.push_back(join.nonEqui);
    return joined(terms, " AND ");
}

std::string identityOf(std::string_view database, std::string_view table)
{
    return asciiUpper(database.empty() ? "DEFAULT" : database) + "." + asciiUpper(table);
}

bool* Settings::find(std::string_view name)
{
    const auto setting = std::ranges::find(allSettings, name, &Setting::name);
    return setting == allSettings.end() ? nullptr : &(this->*setting->flag);
}

}  // namespace joinlens::kylin
