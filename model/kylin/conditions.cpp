#include "model/kylin/conditions.h"

#include "model/base/text.h"
#include "model/kylin/non_null_tables.h"
#include "model/query/describe.h"
#include "model/query/walk.h"

#include <algorithm>
#include <map>

namespace joinlens::kylin {

namespace {

/// AND, OR and NOT over terms that are compared by their shapes.
struct Formula {
    Op op = Op::Equal;  // Any but those three makes it a term.
    std::vector<Formula> operands = {};
    std::string term = {};
};

Formula comparison(Op op, std::string left, std::string right)
{
    if (op == Op::Less || op == Op::LessOrEqual || op == Op::NotEqual)
        return {Op::Not, {comparison(opposite(op), std::move(left), std::move(right))}};
    if (op == Op::Equal && right < left)
        std::swap(left, right);
    return {.term = left + std::string(infixSymbol(op)) + right};
}

Formula formulaOf(const BoundQuery& query, ExprId id)
{
    const Expr& expr = query[asWritten(query, id)];
    const auto compared = [&](Op op, std::size_t other) {
        return comparison(op, shapeOf(query, expr.operands[0]), shapeOf(query, expr.operands[other]));
    };
    const auto* operation = expr.as<Operation>();
    if (operation && isComparison(operation->op))
        return compared(operation->op, 1);
    if (expr.is(Op::Between))
        return {Op::And, {compared(Op::GreaterOrEqual, 1), compared(Op::LessOrEqual, 2)}};
    if (expr.is(Op::InList)) {
        Formula any{Op::Or};
        for (std::size_t i = 1; i < expr.operands.size(); ++i)
            any.operands.push_back(compared(Op::Equal, i));
        return any;
    }
    if (!expr.is(Op::And) && !expr.is(Op::Or) && !expr.is(Op::Not))
        return {.term = shapeOf(query, id)};
    Formula formula{operation->op};
    for (const ExprId operand : expr.operands)
        formula.operands.push_back(formulaOf(query, operand));
    return formula;
}

void collectTerms(const Formula& formula, std::map<std::string, bool>& terms)
{
    if (formula.operands.empty())
        terms[formula.term] = false;
    for (const Formula& operand : formula.operands)
        collectTerms(operand, terms);
}

bool holds(const Formula& formula, const std::map<std::string, bool>& terms)
{
    const auto operandHolds = [&terms](const Formula& operand) { return holds(operand, terms); };
    switch (formula.op) {
    case Op::And: return std::ranges::all_of(formula.operands, operandHolds);
    case Op::Or: return std::ranges::any_of(formula.operands, operandHolds);
    case Op::Not: return !operandHolds(formula.operands[0]);
    default: return terms.at(formula.term);
    }
}

// The same apart from the order of operands.
std::string sortedText(const Formula& formula)
{
    std::vector<std::string> parts;
    for (const Formula& operand : formula.operands)
        parts.push_back(sortedText(operand));
    if (parts.size() < 2)
        return (formula.op == Op::Not ? "NOT " : "") + (parts.empty() ? formula.term : parts[0]);
    std::ranges::sort(parts);
    return "(" + joined(parts, infixSymbol(formula.op)) + ")";
}

bool testsForNull(const BoundQuery& query, ExprId term, ExprId operand, bool negated)
{
    if (negated)
        return query[term].is(Op::Not) && testsForNull(query, query[term].operands[0], operand, false);
    return query[term].is(Op::IsNull) && query.sameShape(query[term].operands[0], asWritten(query, operand));
}

bool testsBothForNull(const BoundQuery& query, const std::vector<ExprId>& terms, ExprId equality, bool negated)
{
    return std::ranges::all_of(query[equality].operands, [&](ExprId operand) {
        return std::ranges::any_of(terms, [&](ExprId term) { return testsForNull(query, term, operand, negated); });
    });
}

}  // namespace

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

std::string shapeOf(const BoundQuery& query, ExprId id)
{
    const Expr& expr = query[asWritten(query, id)];
    if (const std::optional<ColumnRef> column = tableColumn(query, id))
        return asciiUpper(query[column->relation].name + "." + query[*column].name);
    if (const auto* literal = expr.as<Literal>())
        return quotedWith(plainText(literal->value.view()), '\'');
    const auto* operation = expr.as<Operation>();
    const auto* call = expr.as<Call>();
    if (!operation && !call)
        return asciiUpper(describe(query, id));
    if (operation && (isComparison(operation->op) || expr.is(Op::And) || expr.is(Op::Or)))
        return "(" + sortedText(formulaOf(query, id)) + ")";
    std::vector<std::string> operands;
    for (const ExprId operand : expr.operands)
        operands.push_back(shapeOf(query, operand));
    const std::string name = call ? asciiUpper(call->clauses->name) : std::to_string(static_cast<int>(operation->op));
    // A model names a cast's type without its size.
    SqlType target = expr.type.unconstrained();
    target.varying = false;
    return name + (expr.is(Op::Cast) ? typeName(target) : "") + "(" + joined(operands, ",") + ")";
}

std::string conditionSignature(const BoundQuery& query, const std::vector<ExprId>& terms)
{
    constexpr std::size_t mostInTable = 12;
    Formula all{Op::And};
    for (const ExprId term : terms)
        all.operands.push_back(formulaOf(query, term));
    std::map<std::string, bool> values;
    collectTerms(all, values);
    if (values.size() > mostInTable)
        return sortedText(all);

    std::string signature;
    for (const auto& term : values)
        signature += term.first + "\n";
    for (unsigned row = 0; row < 1U << values.size(); ++row) {
        unsigned bit = 0;
        for (auto& term : values)
            term.second = (row >> bit++ & 1U) != 0;
        signature += holds(all, values) ? 'T' : 'F';
    }
    return signature;
}

std::optional<ExprId> nullSafeEquality(const BoundQuery& query, ExprId condition)
{
    const std::vector<ExprId> branches = flattened(query, condition, Op::Or);
    for (std::size_t i = 0; branches.size() == 2 && i < 2; ++i) {
        const std::vector<ExprId> equal = flattened(query, branches[i], Op::And);
        const std::vector<ExprId> bothNull = flattened(query, branches[1 - i], Op::And);
        const auto equality = std::ranges::find_if(equal, [&query](ExprId term) { return query[term].is(Op::Equal); });
        if (equal.size() == 3 && bothNull.size() == 2 && equality != equal.end()
            && testsBothForNull(query, equal, *equality, true) && testsBothForNull(query, bothNull, *equality, false))
            return *equality;
    }
    return std::nullopt;
}

}  // namespace joinlens::kylin
