#include "model/prove/reasoning/facts.h"

#include "model/prove/plans/comparisons.h"
#include "model/prove/plans/stored_tables.h"

#include <algorithm>
#include <utility>

namespace joinlens::prove {

namespace {

bool needsAllOperands(Term term)
{
    return term->kind == TermKind::Not || term->kind == TermKind::Equal || term->kind == TermKind::Less
           || term->kind == TermKind::Compared || (term->kind == TermKind::Apply && term->symbol->strict);
}

void addWithOperands(Term term, Terms& values)
{
    values.push_back(term);
    if (!needsAllOperands(term))
        return;
    for (const Term operand : term->operands)
        addWithOperands(operand, values);
}

// What cannot be NULL if the test is TRUE.
Terms valuesNeededBy(Term test)
{
    Terms values;
    if (test->kind == TermKind::Not && test->operands[0]->kind == TermKind::IsNull) {
        addWithOperands(test->operands[0]->operands[0], values);
    } else if (test->kind == TermKind::And) {
        for (const Term part : test->operands)
            append(values, valuesNeededBy(part));
    } else if (test->kind == TermKind::Or) {
        values = valuesNeededBy(test->operands[0]);
        for (std::size_t i = 1; i < test->operands.size() && !values.empty(); ++i) {
            const Terms alsoNeeded = valuesNeededBy(test->operands[i]);
            std::erase_if(values, [&](Term value) { return !contains(alsoNeeded, value); });
        }
    } else {
        addWithOperands(test, values);
    }
    return values;
}

}  // namespace

std::string notNullAssumption(const StoredTable& table, int column)
{
    return table.describe({column}) + " is never NULL";
}

Facts Facts::with(const Terms& more) const
{
    if (more.empty())
        return *this;
    Facts all(*m_algebra, *m_ledger);
    all.m_conditions = m_conditions;
    append(all.m_conditions, more);
    for (const Term test : all.m_conditions) {
        if (isEquation(test))
            all.unite(test->operands[0], test->operands[1]);
        else if (test->kind == TermKind::IsNull)
            all.unite(test->operands[0], m_algebra->null());
    }
    for (const Term test : all.m_conditions) {
        m_algebra->spendStep();
        all.m_true.insert(test);
        for (const Term part : m_algebra->asFilters({all.canonical(test)}))
            all.m_true.insert(part);
        for (const Term value : valuesNeededBy(test))
            all.m_notNull.insert(all.canonical(value));
    }
    return all;
}

Term Facts::representative(Term term) const
{
    for (auto parent = m_parents.find(term); parent != m_parents.end(); parent = m_parents.find(term))
        term = parent->second;
    return term;
}

// Constants stand for the others, and otherwise the oldest term does.
void Facts::unite(Term a, Term b)
{
    m_equated.insert(m_equated.end(), {a, b});
    const auto rank = [](Term term) { return std::pair(!term->is.free.empty() || term->is.hasSubquery, term->is.id); };
    a = representative(a);
    b = representative(b);
    if (rank(a) < rank(b))
        m_parents[b] = a;
    else if (a != b)
        m_parents[a] = b;
}

Term Facts::canonical(Term term) const
{
    if (m_parents.contains(term))
        term = representative(term);
    if (m_parents.empty() || term->operands.empty())
        return term;
    // It stands for itself meanwhile, since an equation can lead back to it.
    if (const auto [known, isNew] = m_canonical.try_emplace(term, term); !isNew)
        return known->second;
    Terms operands = term->operands;
    for (Term& operand : operands)
        operand = canonical(operand);
    return m_canonical[term] = representative(m_algebra->withOperands(term, std::move(operands)));
}

bool Facts::declaredNotNull(Term term) const
{
    const Term column = term->kind == TermKind::Compared ? term->operands[0] : term;
    const StoredTable* table = column->kind == TermKind::Column ? m_algebra->tableOf(column->var) : nullptr;
    if (!table || !table->columns[column->column].notNull)
        return false;
    m_ledger->assume(notNullAssumption(*table, column->column));
    return true;
}

bool Facts::neverNull(Term term) const
{
    const Term known = canonical(term);
    if (isFixedValue(known) || isTwoValued(term) || term->folds(Fold::Total) || m_notNull.contains(known)
        || declaredNotNull(term))
        return true;
    const auto isTwinWithValue = [&](Term other) { return canonical(other) == known && declaredNotNull(other); };
    if (std::ranges::any_of(m_equated, isTwinWithValue))
        return true;
    const bool followsOperands = needsAllOperands(term) && (term->kind != TermKind::Apply || term->symbol->neverFails);
    return followsOperands && m_ledger->keptIf([&] {
        return std::ranges::all_of(term->operands, [this](Term operand) { return neverNull(operand); });
    });
}

bool Facts::holds(Term test) const
{
    if (m_true.contains(test))
        return true;
    const Term known = m_algebra->asFilter(canonical(test));
    const auto partHolds = [this](Term part) { return holds(part); };
    if (isTruthConstant(known, true) || m_true.contains(known))
        return true;
    if (known->kind == TermKind::And)
        return m_ledger->keptIf([&] { return std::ranges::all_of(known->operands, partHolds); });
    if (known->kind == TermKind::Or)
        return std::ranges::any_of(known->operands, partHolds);
    return known->kind == TermKind::Not && known->operands[0]->kind == TermKind::IsNull
           && neverNull(known->operands[0]->operands[0]);
}

}  // namespace joinlens::prove
