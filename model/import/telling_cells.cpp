#include "model/import/telling_cells.h"

#include "model/base/ids.h"
#include "model/base/text.h"
#include "model/import/cell_values.h"

#include <algorithm>
#include <set>
#include <tuple>

namespace joinlens {

namespace {

/// A number for each length below 64 and each choice of six traits.
std::size_t shapeNumber(std::size_t length, std::initializer_list<bool> traits)
{
    for (const bool trait : traits)
        length = length * 2 + (trait ? 1 : 0);
    return length;
}

std::size_t shapeOfDecimal(std::string_view digits)
{
    const bool negative = digits.starts_with('-');
    digits.remove_prefix(negative ? 1 : 0);
    std::size_t point = 1;
    while (digits[point] != '.')
        ++point;
    const bool mayGroupThousands = point <= 3;
    const bool endsInZero = digits.ends_with('0');
    const bool isWhole = endsInZero && digits.find_last_not_of('0') == point;
    return shapeNumber(digits.size() - point - 1,
                       {negative, digits[0] == '0', mayGroupThousands, endsInZero, isWhole, false});
}

std::size_t shapeOfInstant(const PlainInstant& instant)
{
    const std::size_t zone = instant.zone.size();
    return shapeNumber(instant.clock.size() + instant.fraction.size(),
                       {instant.hasT, zone == 1, zone == 3, zone == 6, instant.fraction.ends_with('0'), true});
}

}  // namespace

TellingCells TellingCells::forLaterRows() const
{
    TellingCells later;
    later.m_sampleRows = firstRows - std::min(m_rowsSeen, firstRows);
    later.m_shapes = m_shapes;
    later.m_otherTexts = m_otherTexts;
    later.m_evidence = m_evidence;
    later.m_onlyText = m_onlyText;
    return later;
}

void TellingCells::addAll(const TellingCells& later)
{
    for (std::size_t cell = 0; cell < later.m_rows.size() && !m_tooVaried; ++cell)
        consider(later.m_cells[cell], m_rowsSeen + later.m_rows[cell]);
    m_rowsSeen += later.m_rowsSeen;
    m_tooVaried = m_tooVaried || (later.m_tooVaried && !m_onlyText);
}

std::optional<std::size_t> TellingCells::shapeOf(const ValueView& cell)
{
    if (cell.kind == ValueKind::Integer)
        return integerShape;
    if (cell.kind == ValueKind::Decimal)
        return shapeOfDecimal(cell.bytes);
    const std::optional<PlainInstant> instant = readPlainInstant(cell.bytes);
    return instant ? std::optional(shapeOfInstant(*instant)) : std::nullopt;
}

bool TellingCells::isFirstOfItsKind(const ValueView& cell)
{
    if (const std::optional<std::size_t> shape = shapeOf(cell)) {
        if (m_shapes[*shape])
            return false;
        m_shapes.set(*shape);
        return true;
    }
    if (contains(m_otherTexts, cell.bytes))
        return false;
    m_otherTexts.emplace_back(cell.bytes);
    return true;
}

[[gnu::flatten]] void TellingCells::consider(const ValueView& cell, std::size_t row)
{
    const bool tells = !m_onlyText && !cell.isNull() && isFirstOfItsKind(cell);
    if (tells || row < m_sampleRows)
        keep(cell, row, tells);
}

[[gnu::noinline]] void TellingCells::keep(const ValueView& cell, std::size_t row, bool tells)
{
    constexpr std::size_t mostOtherTexts = 16;
    m_cells.append(cell);
    m_rows.push_back(row);
    if (tells && !holdsNoValue(cell))
        m_onlyText = !m_evidence.add(cell, row);
    m_tooVaried = !m_onlyText && row >= m_sampleRows && m_otherTexts.size() > mostOtherTexts;
}

bool TellingCells::standForAll() const
{
    if (m_tooVaried)
        return false;
    if (m_onlyText || m_shapes.none())
        return true;
    PlacesSeen places;
    std::set<std::tuple<std::size_t, std::string_view, bool>> spellingsOfTimes;
    bool anyDecimal = false;
    for (std::size_t row = 0; row < m_cells.size(); ++row) {
        const ValueView cell = m_cells[row];
        if (cell.isNumber()) {
            places.add(cell);
            anyDecimal = anyDecimal || cell.kind == ValueKind::Decimal;
        } else if (const std::optional<PlainInstant> instant = readPlainInstant(cell.bytes)) {
            places.add(ValueView::ofDecimal(instant->fraction));
            spellingsOfTimes.emplace(instant->clock.size(), instant->zone, instant->hasT);
        } else if (!holdsNoValue(cell)) {
            return false;
        }
    }
    // With a decimal comma, 1.234 is the same as 1234.
    const bool mayBeThousands = anyDecimal && m_shapes[integerShape] && m_evidence.soFar().number.second;
    return !places.mayMerge() && spellingsOfTimes.size() <= 1 && !mayBeThousands;
}

}  // namespace joinlens
