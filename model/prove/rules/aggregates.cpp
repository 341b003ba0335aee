// Rules that make one aggregate of two levels, through joins and unions.

#include "model/prove/plans/comparisons.h"
#include "model/prove/plans/substitution.h"
#include "model/prove/reasoning/dependence.h"
#include "model/prove/rules/rule.h"

#include <algorithm>

namespace joinlens::prove {

namespace {

// A total has 64 bits or more, so a product that is as wide overflows where the total does.
Terms factorsOf(Term term)
{
    const bool isProduct = term->kind == TermKind::Apply && term->symbol->arithmetic == Op::Multiply
                           && term->symbol->bits >= SqlType::bigInt().precision;
    if (!isProduct)
        return {term};
    Terms factors = factorsOf(term->operands[0]);
    append(factors, factorsOf(term->operands[1]));
    return factors;
}

void setFactors(const Site& site, Select& rows, const Terms& factors)
{
    rows.outputs = {site.algebra.product(factors)};
    rows.where.push_back(site.algebra.notNull(rows.outputs[0]));
    const auto isDecimal = [&site](Term factor) { return factor->symbol == asNumber(site.algebra); };
    if (factors.size() > 1 && std::ranges::any_of(factors, isDecimal))
        site.ledger.assume("no decimal is NaN or infinite");
}

/// Rewrites the first branch of the subquery for which `change` gives a plan.
template <typename Change>
RewrittenTerm inSomeBranch(const Site& site, Term subquery, std::string_view words, const Change& change)
{
    std::vector<Plan> branches = branchesOf(subquery->plan);
    for (Plan& branch : branches) {
        if (const Plan changed = branch->isSelect() ? change(branch->select) : nullptr) {
            branch = changed;
            return stepAbout(site, subquery, site.algebra.withPlan(subquery, site.algebra.unionAll(branches, 1)),
                             words);
        }
    }
    return std::nullopt;
}

}  // namespace

// Rows that add 0 or NULL can be left out of a total.
RewrittenTerm totalOfChoice(const Site& site, Term subquery)
{
    Algebra& algebra = site.algebra;
    const auto addsNothing = [&algebra](Term value) { return value->isNull() || value == algebra.integer(0); };
    const auto filtered = [&](Select rows) -> Plan {
        Terms factors = factorsOf(rows.outputs[0]);
        for (Term& factor : factors) {
            const Terms& parts = factor->operands;
            if (factor->kind != TermKind::If || (!addsNothing(parts[1]) && !addsNothing(parts[2])))
                continue;
            const bool takesFirst = addsNothing(parts[2]);
            rows.where.push_back(takesFirst ? parts[0] : algebra.negated(algebra.isTrue(parts[0])));
            factor = parts[takesFirst ? 1 : 2];
            setFactors(site, rows, factors);
            return algebra.select(std::move(rows));
        }
        return nullptr;
    };
    if (!subquery->folds(Fold::Total))
        return std::nullopt;
    return inSomeBranch(site, subquery, "In {}, the rows that add nothing are left out.", filtered);
}

// The sum over a of x(a) times the sum over b of y(a, b) is the sum over all pairs of x(a) y(a, b), if the numbers are
// exact. Where several choices of rows make one a, they must all have the same x and the same b's.
RewrittenTerm totalOfTotals(const Site& site, Term subquery)
{
    Algebra& algebra = site.algebra;
    const auto flattened = [&](const Select& rows) -> Plan {
        Terms factors = factorsOf(rows.outputs[0]);
        const auto inner = std::ranges::find_if(factors, [](Term factor) { return factor->folds(Fold::Total); });
        Dependence dependence(algebra, site.ledger, rows);
        dependence.giveResultRow();
        if (inner == factors.end() || !dependence.fixes((*inner)->plan)
            || !std::ranges::all_of(factors, [&](Term factor) { return dependence.fixes(factor); }))
            return nullptr;
        Select pairs = rows;
        pairs.inputs.push_back(algebra.newInput((*inner)->plan));
        *inner = algebra.column(pairs.inputs.back().var, 0);
        setFactors(site, pairs, factors);
        return algebra.select(std::move(pairs));
    };
    if (!subquery->folds(Fold::Total))
        return std::nullopt;
    return inSomeBranch(site, subquery, "{} adds up subtotals, and so adds up the rows behind them.", flattened);
}

// The least of the least values of some sets is the least of all their values, however the sets overlap. So too the
// greatest.
RewrittenTerm extremeOfExtremes(const Site& site, Term subquery)
{
    Algebra& algebra = site.algebra;
    const auto flattened = [&](Select rows) -> Plan {
        if (rows.outputs[0]->symbol == subquery->symbol) {
            // Once a set is asked for a row, its least value is not NULL.
            std::erase(rows.where, algebra.notNull(rows.outputs[0]));
            rows.inputs.push_back(algebra.newInput(rows.outputs[0]->plan));
            rows.outputs = algebra.columns(rows.inputs.back());
            return algebra.select(rows.withoutRepeats());
        }
        const auto split = std::ranges::find_if(
            rows.inputs, [](const Input& input) { return input.plan->kind == PlanKind::Union && !input.optional; });
        if (split == rows.inputs.end())
            return nullptr;
        std::vector<Plan> parts;
        for (const Plan branch : split->plan->children)
            parts.push_back(algebra.select(
                withInputMerged(algebra, rows, split - rows.inputs.begin(), branch->select).withoutRepeats()));
        return algebra.unionAll(parts, 1);
    };
    if (!subquery->folds(Fold::Extreme))
        return std::nullopt;
    return inSomeBranch(site, subquery, "{} is the same over the parts of its rows as over all of them.", flattened);
}

}  // namespace joinlens::prove
