#include "model/prove/reasoning/dependence.h"

#include "model/prove/plans/stored_tables.h"
#include "model/prove/plans/substitution.h"

#include <algorithm>

namespace joinlens::prove {

std::string uniqueAssumption(const StoredTable& table, const std::vector<int>& key)
{
    return table.describe(key) + " is unique";
}

std::string referenceAssumption(const StoredTable& table, const StoredTable::Reference& reference)
{
    return table.describe(reference.columns) + " refers to " + reference.parent->describe(reference.parentColumns);
}

Terms linkOf(Algebra& algebra, Var child, const StoredTable::Reference& reference, Var parent)
{
    Terms equations;
    for (std::size_t i = 0; i < reference.columns.size(); ++i)
        equations.push_back(algebra.equal(keyColumn(algebra, child, reference.columns[i]),
                                          keyColumn(algebra, parent, reference.parentColumns[i])));
    return equations;
}

Term keyColumn(Algebra& algebra, Var row, int column)
{
    return algebra.compared(algebra.tableOf(row)->columns[column].comparedAs, algebra.column(row, column));
}

Dependence::Dependence(Algebra& algebra, Ledger& ledger, const Select& select)
    : m_algebra(algebra), m_ledger(ledger), m_select(select), m_own(select.vars())
{
    for (const Term test : select.where) {
        if (test->kind == TermKind::IsNull)
            give(test->operands[0]);
    }
}

void Dependence::giveResultRow()
{
    for (const Term key : m_select.keys)
        give(key);
    for (const Input& input : m_select.inputs) {
        if (input.counted)
            giveRow(input.var);
    }
}

bool Dependence::fixes(Term value)
{
    return reaches([&] { return isFixed(value); });
}

bool Dependence::fixes(Plan plan)
{
    return reaches([&] { return isFixed(plan); });
}

bool Dependence::fixesResultRow()
{
    return reaches([this] {
        const auto isOpen = [this](const Input& input) { return input.counted && !m_rows.contains(input.var); };
        return std::ranges::none_of(m_select.inputs, isOpen)
               && std::ranges::all_of(m_select.keys, [this](Term key) { return isFixed(key); });
    });
}

// Keys are used one at a time, and only while needed, so that few are assumed.
template <typename Goal>
bool Dependence::reaches(const Goal& goal)
{
    for (m_stillOpen.clear(); !goal(); m_stillOpen.clear()) {
        if (!followEquations() && !followKey())
            return false;
    }
    return true;
}

bool Dependence::followEquations()
{
    bool found = false;
    for (const Term test : m_select.where) {
        if (!isEquation(test) || isFixed(test->operands[0]) == isFixed(test->operands[1]))
            continue;
        m_values.insert(test->operands.begin(), test->operands.end());
        m_stillOpen.clear();
        found = true;
    }
    return found;
}

bool Dependence::followKey()
{
    for (const Input& input : m_select.inputs) {
        if (!m_rows.contains(input.var) && m_ledger.keptIf([&] { return rowFollows(input); })) {
            giveRow(input.var);
            return true;
        }
    }
    return false;
}

bool Dependence::rowFollows(const Input& input)
{
    m_algebra.spendStep();
    const StoredTable* table = input.plan->table;
    if (!table) {
        Terms fixed;
        for (const Term value : m_values) {
            if (value->is.free == Vars{input.var})
                fixed.push_back(value);
        }
        return isFixed(input.plan) && isKeyOf(m_algebra, m_ledger, input.plan, fixed, input.var);
    }
    if (!m_facts && !table->keys.empty())
        m_facts = Facts(m_algebra, m_ledger).with(m_select.where);
    // Any number of rows may have NULL in a UNIQUE column.
    const auto isFixedValue = [&](int column) {
        const Term value = keyColumn(m_algebra, input.var, column);
        return isFixed(value) && m_facts->neverNull(value);
    };
    return std::ranges::any_of(table->keys, [&](const std::vector<int>& key) {
        return m_ledger.keptIf([&] {
            m_ledger.assume(uniqueAssumption(*table, key));
            return std::ranges::all_of(key, isFixedValue);
        });
    });
}

bool Dependence::isFixed(Term term)
{
    if (!shareAny(term->is.free, m_own) || m_values.contains(term))
        return true;
    if (m_stillOpen.contains(term))
        return false;
    bool fixed = false;
    if (term->kind == TermKind::Column)
        fixed = m_rows.contains(term->var) && isFixed(m_select.inputOf(term->var)->plan);
    else if (term->plan)
        fixed = isFixed(term->plan);
    else
        fixed = std::ranges::all_of(term->operands, [this](Term operand) { return isFixed(operand); });
    (fixed ? m_values : m_stillOpen).insert(term);
    return fixed;
}

bool Dependence::isFixed(Plan plan)
{
    if (!shareAny(plan->is.free, m_own))
        return true;
    m_algebra.spendStep();
    return !shareAny(plan->select.vars(), m_own)
           && std::ranges::all_of(termsOf(*plan), [this](Term term) { return isFixed(term); })
           && std::ranges::all_of(plansUnder(*plan), [this](Plan child) { return isFixed(child); });
}

Terms partitionKeys(Algebra& algebra, Plan pass, const Select& child)
{
    Terms keys;
    for (const auto& [column, way] : pass->partitionedBy)
        keys.push_back(algebra.compared(way, child.outputs[column]));
    return keys;
}

bool isKeyOf(Algebra& algebra, Ledger& ledger, Plan plan, const Terms& fixed, Var row)
{
    if (plan->isEmpty() || plan->oneRowAtMost)
        return true;
    const bool picksRows = plan->kind == PlanKind::Pass && !plan->repeatsRows;
    const Plan source = picksRows ? plan->children[0] : plan;
    if (!source->isSelect())
        return false;

    // What a pass produces is not known here, and stays a column of `row`.
    const Select rows = apartFrom(algebra, source->select, {row});
    Terms values(plan->produces);
    values.insert(values.end(), rows.outputs.begin() + plan->consumed, rows.outputs.end());
    Substitution inside(algebra);
    inside.replaceColumns(row, values);
    Dependence dependence(algebra, ledger, rows);
    for (const Term value : inside(fixed))
        dependence.give(value);
    const auto isFixed = [&](int column) { return contains(fixed, algebra.column(row, column)); };
    const auto fixesPartition = [&] {
        return plan->keyInPartition && std::ranges::all_of(*plan->keyInPartition, isFixed)
               && std::ranges::all_of(partitionKeys(algebra, plan, rows),
                                      [&](Term key) { return dependence.fixes(key); });
    };
    return ledger.keptIf([&] { return fixesPartition() || dependence.fixesResultRow(); });
}

bool hasOneRowAtMost(Algebra& algebra, Ledger& ledger, Plan plan)
{
    return isKeyOf(algebra, ledger, plan, {}, algebra.newInput(plan).var);
}

}  // namespace joinlens::prove
