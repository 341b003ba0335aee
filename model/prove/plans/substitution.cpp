#include "model/prove/plans/substitution.h"

#include <algorithm>
#include <utility>

namespace joinlens::prove {

namespace {

Select renamed(Algebra& algebra, Select select, const std::vector<Var>& names)
{
    Substitution renaming(algebra);
    for (std::size_t i = 0; i < names.size(); ++i)
        renaming.rename(std::exchange(select.inputs[i].var, names[i]), names[i]);
    return renaming(std::move(select));
}

}  // namespace

void Substitution::touch(const Vars& replaced, const Vars& introduced)
{
    m_replaced = united(m_replaced, replaced);
    m_involved = united(m_involved, united(replaced, introduced));
    m_doneTerms.clear();
    m_donePlans.clear();
}

void Substitution::replace(Term from, Term to)
{
    m_replacements[from] = to;
    touch(from->is.free, to->is.free);
}

void Substitution::replaceColumns(Var var, const Terms& values)
{
    for (std::size_t place = 0; place < values.size(); ++place) {
        if (values[place])
            replace(m_algebra->column(var, static_cast<int>(place)), values[place]);
    }
}

void Substitution::rename(Var from, Var to)
{
    m_renames[from] = to;
    touch({from}, {to});
}

Term Substitution::operator()(Term term)
{
    if (!shareAny(term->is.free, m_replaced))
        return term;
    if (const auto replacement = m_replacements.find(term); replacement != m_replacements.end())
        return replacement->second;
    if (term->kind == TermKind::Column) {
        const auto name = m_renames.find(term->var);
        return name == m_renames.end() ? term : m_algebra->column(name->second, term->column);
    }
    if (const auto done = m_doneTerms.find(term); done != m_doneTerms.end())
        return done->second;
    const Term made = term->plan ? m_algebra->withPlan(term, (*this)(term->plan))
                                 : m_algebra->withOperands(term, (*this)(term->operands));
    return m_doneTerms[term] = made;
}

Terms Substitution::operator()(Terms terms)
{
    for (Term& term : terms)
        term = (*this)(term);
    return terms;
}

Plan Substitution::operator()(Plan plan)
{
    if (!shareAny(plan->is.free, m_replaced))
        return plan;
    if (const auto done = m_donePlans.find(plan); done != m_donePlans.end())
        return done->second;
    std::vector<Plan> children;
    for (const Plan child : plan->children)
        children.push_back((*this)(child));
    const Plan made = plan->isSelect() ? m_algebra->select((*this)(apartFrom(*m_algebra, plan->select, m_involved)))
                                       : m_algebra->withChildren(plan, children, (*this)(plan->arguments));
    return m_donePlans[plan] = made;
}

Select Substitution::operator()(Select select)
{
    for (Input& input : select.inputs)
        input.plan = (*this)(input.plan);
    for (Terms* terms : {&select.where, &select.keys, &select.outputs})
        *terms = (*this)(std::move(*terms));
    return select;
}

Select refreshed(Algebra& algebra, const Select& select)
{
    std::vector<Var> names;
    for (const Input& input : select.inputs)
        names.push_back(algebra.copyOf(input.var));
    return renamed(algebra, select, names);
}

Select apartFrom(Algebra& algebra, const Select& select, const Vars& taken)
{
    return shareAny(select.vars(), taken) ? refreshed(algebra, select) : select;
}

Term withSubqueries(Algebra& algebra, Term term, std::unordered_map<Term, Term>& replacements)
{
    if (const auto known = replacements.find(term); known != replacements.end())
        return known->second;
    if (!term->is.hasSubquery || term->plan)
        return term;
    Terms operands = term->operands;
    for (Term& operand : operands)
        operand = withSubqueries(algebra, operand, replacements);
    return replacements[term] = algebra.withOperands(term, std::move(operands));
}

Select withoutInput(Algebra& algebra, Select select, std::size_t place, const Terms& values)
{
    Substitution filling(algebra);
    filling.replaceColumns(select.inputs[place].var, values);
    select.inputs.erase(select.inputs.begin() + static_cast<std::ptrdiff_t>(place));
    return filling(std::move(select));
}

Select withInputMerged(Algebra& algebra, Select select, std::size_t place, const Select& inner)
{
    Select merged = refreshed(algebra, inner);
    const bool counted = select.inputs[place].counted;
    for (Input& input : merged.inputs)
        input.counted = input.counted && counted;
    select = withoutInput(algebra, std::move(select), place, merged.outputs);
    select.inputs.insert(select.inputs.begin() + static_cast<std::ptrdiff_t>(place), merged.inputs.begin(),
                         merged.inputs.end());
    append(select.where, merged.where);
    if (counted)
        append(select.keys, merged.keys);
    return select;
}

Plan Spelling::spelled(Plan plan, int depth)
{
    // It reads nothing from outside, so it may hide the names there.
    if (plan->is.free.empty())
        depth = 0;
    if (plan->kind == PlanKind::Scan)
        return plan;
    if (const auto done = m_done.find({plan, depth}); done != m_done.end())
        return done->second;

    std::vector<Plan> children;
    for (const Plan child : plan->children)
        children.push_back(spelled(child, depth));
    if (!plan->isSelect())
        return m_done[{plan, depth}] = m_algebra.withChildren(plan, children, spelled(plan->arguments, depth));

    std::vector<Var> names;
    for (const Input& input : plan->select.inputs) {
        const auto [name, isNew] =
            m_names.try_emplace({depth, names.size(), m_algebra.tableOf(input.var), input.plan->width});
        if (isNew)
            name->second = m_algebra.copyOf(input.var);
        names.push_back(name->second);
    }
    Select select = renamed(m_algebra, plan->select, names);
    for (Input& input : select.inputs)
        input.plan = spelled(input.plan, depth + 1);
    for (Terms* terms : {&select.where, &select.keys, &select.outputs})
        *terms = spelled(std::move(*terms), depth + 1);
    return m_done[{plan, depth}] = m_algebra.select(std::move(select));
}

Terms Spelling::spelled(Terms terms, int depth)
{
    std::unordered_map<Term, Term> replacements;
    for (const Term subquery : subqueriesOf(terms))
        replacements[subquery] = m_algebra.withPlan(subquery, spelled(subquery->plan, depth));
    for (Term& term : terms)
        term = withSubqueries(m_algebra, term, replacements);
    return terms;
}

}  // namespace joinlens::prove
