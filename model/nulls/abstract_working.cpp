#include "model/nulls/abstract_evaluator.h"
#include "model/query/walk.h"

namespace joinlens {

std::vector<ValueStep> AbstractEvaluator::working(ExprId id, const Assumptions& assumed)
{
    std::vector<ValueStep> steps;
    addWorking(id, assumed, 0, steps);
    return steps;
}

void AbstractEvaluator::addWorking(ExprId id, const Assumptions& assumed, int depth, std::vector<ValueStep>& steps)
{
    constexpr int deepest = 8;
    constexpr std::size_t mostSteps = 12;
    constexpr std::size_t mostOperands = 16;
    id = asWritten(m_query, id);
    const Expr& expr = m_query[id];
    if (depth > 0 && (!assumed.affects(expr) || depth > deepest || steps.size() >= mostSteps))
        return;
    ValueStep step{id, {}, evaluate(id, assumed)};
    // `x NOT IN (...)` reads as one step.
    const bool infixNot = expr.is(Op::Not) && expr.as<Operation>()->infixNot;
    const std::vector<ExprId>& operands = infixNot ? m_query[expr.operands[0]].operands : expr.operands;
    for (std::size_t i = 0; !assumed.find(m_query, id) && i < std::min(operands.size(), mostOperands); ++i) {
        addWorking(operands[i], assumed, depth + 1, steps);
        step.operands.push_back(evaluate(operands[i], assumed));
    }
    const bool repeated =
        std::ranges::any_of(steps, [&](const ValueStep& other) { return m_query.sameShape(other.expr, id); });
    const bool tells = !step.result.mayBeAnyValue
                       && !(expr.type == TypeKind::Boolean && step.result.mayBeTrue() && step.result.mayBeFalse());
    if (depth == 0 || (tells && !repeated))
        steps.push_back(std::move(step));
}

}  // namespace joinlens
