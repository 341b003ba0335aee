#include "model/prove/plans/plan.h"

#include <algorithm>
#include <iterator>
#include <unordered_set>

namespace joinlens::prove {

namespace {

class ColumnFinder {
public:
    explicit ColumnFinder(const Vars& vars) : m_vars(vars) {}

    void visit(Term term)
    {
        if (!shareAny(term->is.free, m_vars) || !m_seen.insert(term).second)
            return;
        if (term->kind == TermKind::Column)
            found.push_back(term);
        if (term->plan)
            visit(term->plan);
        for (const Term operand : term->operands)
            visit(operand);
    }

    void visit(Plan plan)
    {
        if (shareAny(plan->is.free, m_vars) && m_seen.insert(plan).second)
            visitParts(*plan);
    }

    void visitParts(const PlanNode& plan)
    {
        for (const Term term : termsOf(plan))
            visit(term);
        for (const Plan child : plansUnder(plan))
            visit(child);
    }

    Terms found;

private:
    const Vars& m_vars;
    std::unordered_set<const void*> m_seen;
};

}  // namespace

bool Select::keepsAllRows() const
{
    return std::ranges::all_of(inputs, &Input::counted);
}

Select Select::withoutRepeats() const
{
    Select distinct = *this;
    distinct.keys = outputs;
    for (Input& input : distinct.inputs)
        input.counted = false;
    return distinct;
}

const Input* Select::inputOf(Var var) const
{
    const auto found = std::ranges::find(inputs, var, &Input::var);
    return found == inputs.end() ? nullptr : &*found;
}

Vars Select::vars() const
{
    Vars all;
    for (const Input& input : inputs)
        all.push_back(input.var);
    std::ranges::sort(all);
    return all;
}

bool shareAny(const Vars& a, const Vars& b)
{
    const Vars& fewer = a.size() < b.size() ? a : b;
    const Vars& more = a.size() < b.size() ? b : a;
    return std::any_of(fewer.begin(), fewer.end(),
                       [&more](Var var) { return std::binary_search(more.begin(), more.end(), var); });
}

Vars united(const Vars& a, const Vars& b)
{
    Vars both;
    std::set_union(a.begin(), a.end(), b.begin(), b.end(), std::back_inserter(both));
    return both;
}

bool reads(Term term, Var var)
{
    return std::ranges::binary_search(term->is.free, var);
}

Terms termsOf(const PlanNode& plan)
{
    Terms terms = plan.select.outputs;
    append(terms, plan.select.keys);
    append(terms, plan.select.where);
    append(terms, plan.arguments);
    return terms;
}

std::vector<Plan> branchesOf(Plan plan)
{
    return plan->kind == PlanKind::Union ? plan->children : std::vector{plan};
}

std::vector<Plan> plansUnder(const PlanNode& plan)
{
    std::vector<Plan> plans = plan.children;
    for (const Input& input : plan.select.inputs)
        plans.push_back(input.plan);
    return plans;
}

Terms subqueriesOf(const Terms& terms)
{
    Terms found;
    std::unordered_set<Term> seen;
    Terms waiting(terms.rbegin(), terms.rend());
    while (!waiting.empty()) {
        const Term term = waiting.back();
        waiting.pop_back();
        if (!term->is.hasSubquery || !seen.insert(term).second)
            continue;
        if (term->kind == TermKind::Subquery)
            found.push_back(term);
        waiting.insert(waiting.end(), term->operands.rbegin(), term->operands.rend());
    }
    return found;
}

Terms columnsReadBy(const Select& select)
{
    const Vars vars = select.vars();
    ColumnFinder finder(vars);
    finder.visitParts({.kind = PlanKind::Select, .select = select});
    return finder.found;
}

Terms columnsIn(const Terms& terms, const Vars& vars)
{
    ColumnFinder finder(vars);
    for (const Term term : terms)
        finder.visit(term);
    return finder.found;
}

std::vector<int> placesOf(const Terms& columns, Var var)
{
    std::vector<int> places;
    for (const Term column : columns) {
        if (column->var == var)
            places.push_back(column->column);
    }
    std::ranges::sort(places);
    return places;
}

std::uint64_t shapeOfColumn(Plan plan, int column)
{
    if (plan->isSelect())
        return plan->select.outputs[column]->is.shape;
    if (plan->kind == PlanKind::Pass && column >= plan->produces)
        return shapeOfColumn(plan->children[0], column - plan->produces + plan->consumed);
    if (plan->kind != PlanKind::Union)
        return mixHash(plan->is.shape, column);
    std::uint64_t shape = 0;
    for (const Plan branch : plan->children)
        shape += shapeOfColumn(branch, column);
    return shape;
}

}  // namespace joinlens::prove
