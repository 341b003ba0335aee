#include "model/prove/plans/substitution.h"
#include "model/prove/rules/rule.h"

#include <algorithm>

namespace joinlens::prove {

// Each row of UNION ALL is from one branch, and makes result rows of its own.
RewrittenPlan joinEachBranch(const Site& site, const Select& select)
{
    constexpr std::size_t mostBranches = 64;
    const auto isUnion = [](const Input& input) {
        return input.plan->kind == PlanKind::Union && input.counted && !input.optional;
    };
    std::size_t branches = 1;
    for (const Input& input : select.inputs)
        branches = std::min(branches * (isUnion(input) ? input.plan->children.size() : 1), mostBranches + 1);
    const auto split = std::ranges::find_if(select.inputs, isUnion);
    if (split == select.inputs.end() || branches > mostBranches)
        return std::nullopt;
    std::vector<Plan> parts;
    for (const Plan branch : split->plan->children)
        parts.push_back(
            site.algebra.select(withInputMerged(site.algebra, select, split - select.inputs.begin(), branch->select)));
    return stepAbout(site, split->var, site.algebra.unionAll(parts, static_cast<int>(select.outputs.size())),
                     "The query around {} is applied to each of its branches.");
}

// Two branches go through the same choices of rows. If no choice passes both, each that passes either gives one row.
RewrittenPlan joinBranches(const Site& site, Plan all)
{
    Algebra& algebra = site.algebra;
    const auto sameTable = [](const Input& a, const Input& b) {
        return a.plan->table && a.plan == b.plan && a.counted && b.counted;
    };
    for (std::size_t second = 1; second < all->children.size(); ++second) {
        for (std::size_t first = 0; first < second; ++first) {
            Select both = all->children[first]->select;
            const Select& other = all->children[second]->select;
            if (both.inputs.empty() || !std::ranges::equal(both.inputs, other.inputs, sameTable)
                || shareAny(both.vars(), all->is.free))
                continue;
            Substitution renaming(algebra);
            for (std::size_t i = 0; i < both.inputs.size(); ++i)
                renaming.rename(other.inputs[i].var, both.inputs[i].var);
            const Terms otherTests = renaming(other.where);
            const Term inFirst = algebra.allOf(both.where);
            if (!site.solver.implies({inFirst, algebra.allOf(otherTests)}, algebra.truth(false)))
                continue;
            std::erase_if(both.where, [&otherTests](Term test) { return !contains(otherTests, test); });
            both.where.push_back(algebra.anyOf({inFirst, algebra.allOf(otherTests)}));
            for (std::size_t i = 0; i < both.outputs.size(); ++i)
                both.outputs[i] = algebra.choice(inFirst, both.outputs[i], renaming(other.outputs[i]));
            std::vector<Plan> fewer = all->children;
            fewer[first] = algebra.select(std::move(both));
            fewer.erase(fewer.begin() + static_cast<std::ptrdiff_t>(second));
            return stepAbout(site, other.inputs[0].var, algebra.unionAll(fewer, all->width),
                             "No row of {} is in two branches of UNION ALL, so they become one, with OR.");
        }
    }
    return std::nullopt;
}

}  // namespace joinlens::prove
