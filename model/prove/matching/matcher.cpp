#include "model/prove/matching/matcher.h"

#include <QScopedValueRollback>

#include <algorithm>

namespace joinlens::prove {

Matcher::Matcher(Algebra& algebra, Ledger& ledger, Solver* solver, Matcher* plain)
    : m_algebra(algebra), m_ledger(ledger), m_solver(solver), m_plain(plain),
      m_spelling(algebra), m_noScope{Facts(algebra, ledger)}
{
}

void Matcher::useForeignKeys()
{
    m_addsParents = true;
    m_answers.clear();
}

bool Matcher::equivalent(Plan a, Plan b, const Scope& outside)
{
    if (a == b || a->width != b->width)
        return a == b;
    const Scope& scope = a->is.free.empty() && b->is.free.empty() ? m_noScope : outside;
    return remembered(Question::Equivalent, a, b, scope, [&] {
        if (m_plain ? m_plain->equivalent(a, b, scope) : m_spelling.alike(a, b))
            return true;
        if (a->kind == PlanKind::Union || b->kind == PlanKind::Union)
            return sameBranches(a, b, scope);
        if (!a->isSelect() && !b->isSelect())
            return sameOperation(a, b, scope);
        const Plan first = m_algebra.select(m_algebra.asSelect(a));
        const Plan second = m_algebra.select(m_algebra.asSelect(b));
        // Results are finite, so two that each hold the other are the same.
        return contained(first, second, scope) && contained(second, first, scope);
    });
}

bool Matcher::sameBranches(Plan a, Plan b, const Scope& outside)
{
    std::vector<Plan> ours = branchesOf(a);
    std::vector<Plan> theirs = branchesOf(b);
    for (Matcher* matcher : {m_plain, this}) {
        std::erase_if(ours, [&](Plan branch) {
            const auto twin = std::ranges::find_if(
                theirs, [&](Plan other) { return matcher && matcher->equivalent(branch, other, outside); });
            const bool found = twin != theirs.end();
            if (found)
                theirs.erase(twin);
            return found;
        });
    }
    append(ours, theirs);
    return std::ranges::all_of(ours, [&](Plan branch) {
        const Select rows = apartFrom(m_algebra, m_algebra.asSelect(branch), outside.vars);
        return m_solver && holds(m_algebra.truth(false), entered(outside, rows));
    });
}

bool Matcher::sameOperation(Plan a, Plan b, const Scope& outside)
{
    const auto sameValue = [&](Term x, Term y) { return holds(m_algebra.same(x, y), outside); };
    const auto sameRows = [&](Plan x, Plan y) { return equivalent(x, y, outside); };
    return a->symbol && a->symbol == b->symbol && a->consumed == b->consumed
           && std::ranges::equal(a->arguments, b->arguments, sameValue)
           && std::ranges::equal(a->children, b->children, sameRows);
}

bool Matcher::remembered(Question question, Plan a, Plan b, const Scope& scope, const std::function<bool()>& answer)
{
    m_algebra.spendStep();
    const std::tuple asked(question, a, b, scope.id);
    if (const auto known = m_answers.find(asked); known != m_answers.end()) {
        m_ledger.addAll(known->second.value_or(std::vector<Ledger::Entry>()));
        return known->second.has_value();
    }
    // Far beyond what queries nest, and well within the stack.
    constexpr int deepestQuestion = 600;
    const QScopedValueRollback nesting(keeper().m_nesting, keeper().m_nesting + 1);
    if (keeper().m_nesting > deepestQuestion)
        throw TooLarge();
    // No answer may rest on itself.
    m_answers[asked].reset();
    const Ledger::Mark before = m_ledger.mark();
    const bool yes = m_ledger.keptIf(answer);
    const auto entries = yes ? std::optional(m_ledger.since(before)) : std::nullopt;
    m_answers[asked] = entries;
    if (question == Question::Equivalent)
        m_answers[{question, b, a, scope.id}] = entries;
    return yes;
}

Scope Matcher::entered(const Scope& outside, const Select& select)
{
    Scope scope{.facts = outside.facts.with(select.where),
                .vars = united(outside.vars, select.vars()),
                .innermostTests = select.where,
                .id = ++keeper().m_scopes};
    const Terms read = columnsReadBy(select);
    for (const Input& input : select.inputs)
        scope.members.push_back({input, placesOf(read, input.var)});
    append(scope.members, outside.members);
    return scope;
}

}  // namespace joinlens::prove
