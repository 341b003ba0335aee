#include "model/prove/rules/rule.h"

#include <fmt/core.h>

#include <array>

namespace joinlens::prove {

std::span<const Rule> rules()
{
    static constexpr std::array all{
        Rule{"merge-subquery", Phase::Merging, mergeSubquery},
        Rule{"outer-join-without-table", Phase::Merging, outerJoinWithoutTable},
        Rule{"padded-rows-fail", Phase::Merging, paddedRowsFail},
        Rule{"compute-afterwards", Phase::Merging, computeAfterwards},
        Rule{"merge-groups", Phase::Keys, mergeGroups},
        Rule{"exists-as-join", Phase::Keys, existsAsJoin},
        Rule{"anti-join", Phase::Keys, antiJoin},
        Rule{"unused-outer-join", Phase::Keys, unusedOuterJoin},
        Rule{"same-row", Phase::Keys, sameRow},
        Rule{"always-matches", Phase::Keys, alwaysMatches},
        Rule{"parent-exists", Phase::Keys, parentExists},
        Rule{"drop-limit", Phase::Keys, dropLimit},
        Rule{"filter-partitions", Phase::Keys, filterPartitions},
        Rule{"join-each-branch", Phase::Keys, joinEachBranch},
        Rule{"outer-join-as-lookup", Phase::Lookups, outerJoinAsLookup},
        Rule{"parent-as-lookup", Phase::Lookups, parentAsLookup},
        Rule{"join-branches", Phase::Lookups, nullptr, nullptr, joinBranches},
        Rule{"split-outer-join", Phase::Splitting, splitOuterJoin},
        Rule{"contradiction", Phase::Keys, contradiction},
        Rule{"total-of-choice", Phase::Keys, nullptr, totalOfChoice},
        Rule{"total-of-totals", Phase::Keys, nullptr, totalOfTotals},
        Rule{"extreme-of-extremes", Phase::Keys, nullptr, extremeOfExtremes},
        Rule{"value-from-outside", Phase::Keys, nullptr, valueFromOutside},
        Rule{"one-value", Phase::Keys, nullptr, oneValue},
        Rule{"compute-after-lookup", Phase::Lookups, nullptr, computeAfterLookup},
    };
    return all;
}

Rewritten<Plan> stepAbout(const Site& site, Var var, Plan result, std::string_view words)
{
    const Origin& origin = site.algebra.originOf(var);
    return {result, origin, origin.text.empty() ? "" : fmt::format(fmt::runtime(words), origin.text)};
}

Rewritten<Plan> stepAbout(const Site& site, Term test, Plan result, std::string_view words)
{
    const Origin* origin = site.algebra.originOf(test);
    if (!origin)
        return {result};
    return {result, *origin, fmt::format(fmt::runtime(words), origin->text)};
}

Rewritten<Term> stepAbout(const Site& site, Term subquery, Term result, std::string_view words)
{
    const Origin* origin = site.algebra.originOf(subquery);
    if (!origin)
        return {result};
    site.algebra.inheritOrigin(result, subquery);
    return {result, *origin, fmt::format(fmt::runtime(words), origin->text)};
}

}  // namespace joinlens::prove
