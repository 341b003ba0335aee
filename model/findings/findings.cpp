#include "model/findings/findings.h"

#include "model/sql/text.h"

#include <fmt/core.h>

#include <cmath>

namespace joinlens {

Diagnostics findingsFor(const FindingInput& input)
{
    Diagnostics found;
    for (const auto rule : {findReducedOuterJoins, findPreservedSideFilters, findMissingConditions, findNaturalJoins,
                            findSplitKeys, findTypeMismatches, findUngroupedColumns})
        rule(input, found);
    for (const auto rule : {findFanOuts, findNullKeys, findNearMisses, findNotInNulls}) {
        if (input.evidence)
            rule(input, found);
    }
    std::ranges::stable_sort(found, {}, [](const Diagnostic& diagnostic) { return diagnostic.range.begin; });
    return found;
}

std::string exampleRows(const BoundQuery& query, const RowSet& set, const RowNumbers& rows)
{
    constexpr std::size_t mostNamed = 3;
    std::vector<std::string> labels;
    // Rows often share a label, and one is named only once.
    std::size_t named = 0;
    for (; named < std::min<std::size_t>(rows.size(), 50) && labels.size() < mostNamed; ++named)
        appendOnce(labels, rowLabel(query, set, rows[named]));
    if (rows.size() > named)
        labels.push_back(withThousands(static_cast<std::int64_t>(rows.size() - named)) + " more");
    return listed(labels);
}

std::string amountText(long double amount)
{
    const auto number = static_cast<double>(amount);
    if (!(std::abs(number) < 1e16) || (number != 0 && std::abs(number) < 1))
        return fmt::format("{:.4g}", number);
    const std::int64_t cents = std::llround(std::abs(amount) * 100);
    const std::string whole = (number < 0 ? "-" : "") + withThousands(cents / 100);
    return cents % 100 == 0 ? whole : fmt::format("{}.{:02}", whole, cents % 100);
}

}  // namespace joinlens
