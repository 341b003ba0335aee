#include "model/findings/findings.h"

#include "model/base/text.h"

#include <fmt/core.h>

#include <cmath>

namespace joinlens {

Diagnostics findingsFor(const FindingInput& input)
{
    Diagnostics found;
    for (const auto rule : {findReducedOuterJoins, findPreservedSideFilters, findMissingConditions, findNaturalJoins,
                            findSplitKeys, findTypeMismatches, findKeysWrittenDifferently, findUngroupedColumns})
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

std::string amountText(const Value& amount)
{
    const double number = amount.view().number();
    const bool exact = amount.view().isExactNumber();
    if (!exact && (!(std::abs(number) < 1e16) || (number != 0 && std::abs(number) < 1)))
        return fmt::format("{:.4g}", number);
    // Exact amounts keep up to six places, so that a difference of less than a cent still shows.
    constexpr int mostPlaces = 6;
    const Decimal all = Decimal::of(amount.view());
    const int places =
        exact ? std::min(Decimal::of(ValueView::ofDecimal(withoutTrailingZeros(all.digits()))).scale(), mostPlaces) : 2;
    const Decimal shown = all.rounded(std::max(places, 2));
    if (shown.sign() == 0 && number != 0)
        return fmt::format("{:.4g}", number);
    const std::string digits = shown.isWhole() ? shown.rounded(0).digits() : shown.digits();
    const std::size_t point = std::min(digits.find('.'), digits.size());
    std::string text;
    for (std::size_t i = 0; i < digits.size(); ++i) {
        const bool startsGroup = i > 0 && i < point && (point - i) % 3 == 0 && isDigit(digits[i - 1]);
        if (startsGroup)
            text += ',';
        text += digits[i];
    }
    return text;
}

}  // namespace joinlens
