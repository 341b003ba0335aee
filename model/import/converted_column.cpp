#include "model/import/converted_column.h"

#include "model/base/text.h"
#include "model/columns/key_groups.h"
#include "model/import/cell_values.h"

#include <utility>

namespace joinlens {
namespace {

bool isPlainText(const SqlType& type)
{
    return type == TypeKind::Text && type.precision == SqlType::unlimited;
}

// The usual cells of large files, which need no second look.
bool isAlreadyValue(ValueView cell, const SqlType& type, const Spelling& spelling)
{
    constexpr std::size_t isoDateLength = 10;
    switch (cell.kind) {
    case ValueKind::Integer:
        return type == TypeKind::Integer
               && (type.precision == SqlType::unlimited || std::in_range<std::int16_t>(cell.integer));
    case ValueKind::Decimal:
        return type == TypeKind::Decimal && type.precision == SqlType::unlimited && spelling.decimalMark == '.';
    default:
        return isPlainText(type)
               || (type == TypeKind::Date && cell.bytes.size() == isoDateLength && cell.bytes[4] == '-'
                   && cell.bytes[7] == '-' && parseInstant(cell.bytes));
    }
}

bool meansNull(ValueView cell, const SqlType& type)
{
    return !isString(type) && cell.isText() && isMissingMarker(cell.bytes)
           && !(type == TypeKind::Float && convertTo(type, cell));
}

// `1e3` and `2024-01-31T10:00` are spelled otherwise, but mean what they say. `1,200` and `10:00+02` take a decision.
bool takesDecision(ValueView cell, ValueView value, const SqlType& type)
{
    if (cell.kind == ValueKind::Integer || (!isNumeric(type) && !isInstant(type)))
        return false;
    if (isInstant(type)) {
        const std::optional<SpelledInstant> spelled =
            parseInstant(cell.bytes) ? readSpelledInstant(cell.bytes) : std::nullopt;
        return !spelled || spelled->zoneOffset.value_or(0) != 0;
    }
    const std::optional<Value> plain = parseNumber(cell.bytes);
    return !plain || compareValues(plain->view(), value) != 0;
}

/// Different decimals, as they are written, are equal only if one has more zeros at its end.
class PlacesSeen {
public:
    void add(ValueView number)
    {
        const std::size_t point = number.bytes.find('.');
        const std::size_t places = point == std::string_view::npos ? 0 : number.bytes.size() - point;
        m_vary = m_vary || places != m_places.value_or(places);
        m_places = places;
        m_zeroAtEnd = m_zeroAtEnd || (places > 0 && number.bytes.ends_with('0'));
    }
    bool mayMerge() const { return m_vary && m_zeroAtEnd; }

private:
    std::optional<std::size_t> m_places;
    bool m_vary = false;
    bool m_zeroAtEnd = false;
};

}  // namespace

ConvertedColumn convertColumn(const WrittenColumn& written, const SqlType& type, const Spelling& spelling,
                              bool emptyIsNull, const Progress& progress)
{
    const Column& cells = *written.cells;
    ConvertedColumn result{type, spelling};
    const std::optional<Value> empty =
        !emptyIsNull && isString(type) ? convertTo(type, ValueView::ofText("")) : std::nullopt;
    PlacesSeen places;
    Column copy;  // Begun at the first cell that changes.
    const auto change = [&](std::size_t row, ValueView value) {
        copy.reserve(cells.size());
        while (copy.size() < row)
            copy.append(cells[copy.size()]);
        copy.append(value);
    };
    for (std::size_t row = 0; row < cells.size(); ++row) {
        progress.tick(row);
        const ValueView cell = cells[row];
        if (type == TypeKind::Decimal && cell.isNumber())
            places.add(cell);
        if (cell.isNull() ? !empty : isAlreadyValue(cell, type, spelling))
            continue;
        if (cell.isNull()) {
            change(row, empty.value_or(Value()).view());
        } else if (meansNull(cell, type)) {
            change(row, {});
            result.markerRow = result.markerRow.value_or(row);
        } else if (const std::optional<Value> value = valueOfCell(cell, type, spelling, written.fromSheet)) {
            if (*value == Value(cell))
                continue;
            change(row, value->view());
            result.mayMergeCells = result.mayMergeCells || cell.kind != ValueKind::Integer;
            if (!result.fractionRow && type == TypeKind::Integer && value->view().kind == ValueKind::Real)
                result.fractionRow = row;
            if (!result.changedRow && takesDecision(cell, value->view(), type))
                result.changedRow = row;
        } else {
            result.unfitRow = row;
            return result;
        }
    }
    result.mayMergeCells = result.mayMergeCells || places.mayMerge();
    while (copy.size() > 0 && copy.size() < cells.size())
        copy.append(cells[copy.size()]);
    result.values = copy.size() > 0 ? viewOf(std::move(copy)) : ColumnView{written.cells};
    return result;
}

std::optional<std::pair<std::size_t, std::size_t>>
mergedCells(const WrittenColumn& written, const ConvertedColumn& converted, const Progress& progress)
{
    if (!converted.mayMergeCells || written.fromSheet)
        return std::nullopt;
    const Column& cells = *written.cells;
    const KeyGroups groups({converted.values}, cells.size(), progress);
    // Rounded floats give -0.0 beside 0.0, and neither is a code.
    const auto textOf = [&](std::size_t row) {
        const std::string text = plainText(cells[row]);
        return text.starts_with("-0") && converted.values[row].number() == 0 ? text.substr(1) : text;
    };
    for (std::size_t row = 0; row < cells.size(); ++row) {
        const auto first = static_cast<std::size_t>(groups.firstRows()[groups.groupOf()[row]]);
        if (first != row && !converted.values[row].isNull() && textOf(first) != textOf(row))
            return std::pair(first, row);
    }
    return std::nullopt;
}

}  // namespace joinlens
