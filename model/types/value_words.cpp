#include "model/types/value_words.h"

#include "model/base/hidden_characters.h"
#include "model/base/text.h"
#include "model/types/comparison.h"
#include "model/types/decimal.h"

#include <fmt/core.h>

namespace joinlens {

std::string shownValue(ValueView value)
{
    return value.isText() ? "'" + withHiddenShown(shortened(value.bytes, 40)) + "'" : shortened(sqlLiteral(value), 40);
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

std::string keyText(const Row& key)
{
    std::vector<std::string> cells;
    for (const Value& value : key)
        cells.push_back(sqlLiteral(value.view()));
    return cells.empty() ? "none" : joined(cells, ", ");
}

}  // namespace joinlens
