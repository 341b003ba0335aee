#include "model/import/converted_column.h"

#include "model/base/parallel.h"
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

bool fitsInteger(std::int64_t number, const SqlType& type)
{
    if (type.precision == SqlType::unlimited || type.precision == SqlType::bigInt().precision)
        return true;
    if (type.precision == SqlType::integer().precision)
        return std::in_range<std::int32_t>(number);
    return std::in_range<std::int16_t>(number);
}

bool fitsDecimal(std::string_view digits, const SqlType& type)
{
    if (type.precision == SqlType::unlimited)
        return true;
    digits.remove_prefix(digits.starts_with('-') ? 1 : 0);
    const std::size_t point = digits.find('.');
    return point != notFound && std::cmp_equal(digits.size() - point - 1, type.scale)
           && std::cmp_less_equal(point, type.precision - type.scale);
}

// The usual cells of large files, which need no second look.
bool isAlreadyValue(const ValueView& cell, const SqlType& type, const Spelling& spelling)
{
    switch (cell.kind) {
    case ValueKind::Integer: return type == TypeKind::Integer && fitsInteger(cell.integer, type);
    case ValueKind::Decimal:
        return type == TypeKind::Decimal && spelling.decimalMark == '.' && fitsDecimal(cell.bytes, type);
    default:
        if (type != TypeKind::Date)
            return isPlainText(type);
        const std::optional<PlainInstant> instant = readPlainInstant(cell.bytes);
        return instant && instant->clock.empty();
    }
}

/// The value of a cell that needs only another spelling, which is put into `room`.
std::optional<ValueView> respelled(const ValueView& cell, const SqlType& type, std::string& room)
{
    if (type.precision != SqlType::unlimited)
        return std::nullopt;
    if (cell.kind == ValueKind::Integer && (type == TypeKind::Decimal || type == TypeKind::Text)) {
        room = std::to_string(cell.integer);
        return type == TypeKind::Text ? ValueView::ofText(room) : ValueView::ofDecimal(room);
    }
    if (type == TypeKind::Timestamp) {
        if (const std::optional<PlainInstant> instant = readPlainInstant(cell.bytes)) {
            instant->writeTo(room);
            return ValueView::ofText(room);
        }
    }
    if (type == TypeKind::Boolean) {
        if (const std::optional<bool> truth = readBoolean(cell.bytes))
            return ValueView::ofInteger(*truth ? 1 : 0);
    }
    return std::nullopt;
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

struct ConvertedRange {
    std::size_t end = 0;
    ConvertedColumn found = {};
    PlacesSeen places = {};
    Column copy = {};  // Empty if no cell changes.
};

ConvertedRange convertRange(const WrittenColumn& written, RowRange range, const ConvertedColumn& wanted,
                            const std::optional<Value>& empty)
{
    const Column& cells = *written.cells;
    const SqlType& type = wanted.type;
    ConvertedRange converted{.end = range.end, .found = wanted};
    ConvertedColumn& found = converted.found;
    Column& copy = converted.copy;
    const auto copyUpTo = [&](std::size_t end) {
        for (std::size_t row = range.begin + copy.size(); row < end; ++row)
            copy.append(cells[row]);
    };
    const auto change = [&](std::size_t row, const ValueView& value) {
        copy.reserve(range.end - range.begin);
        copyUpTo(row);
        copy.append(value);
        const bool wasSpelled = !cells.isNull(row) && cells.kindAt(row) != ValueKind::Integer;
        found.mayMergeCells = found.mayMergeCells || (wasSpelled && !value.isNull());
    };
    std::string room;
    for (std::size_t row = range.begin; row < range.end; ++row) {
        const ValueView cell = cells[row];
        if (type == TypeKind::Decimal && cell.isNumber())
            converted.places.add(cell);
        if (cell.isNull() ? !empty : isAlreadyValue(cell, type, wanted.spelling))
            continue;
        if (cell.isNull()) {
            change(row, empty.value_or(Value()).view());
        } else if (const std::optional<ValueView> plain = respelled(cell, type, room)) {
            if (plain->kind != cell.kind || plain->bytes != cell.bytes)
                change(row, *plain);
        } else if (meansNull(cell, type)) {
            change(row, {});
            found.markerRow = found.markerRow.value_or(row);
        } else if (const std::optional<Value> value = valueOfCell(cell, type, wanted.spelling, written.fromSheet)) {
            if (*value == Value(cell))
                continue;
            change(row, value->view());
            if (!found.fractionRow && type == TypeKind::Integer && value->view().kind == ValueKind::Real)
                found.fractionRow = row;
            if (!found.changedRow && takesDecision(cell, value->view(), type))
                found.changedRow = row;
        } else {
            found.unfitRow = row;
            return converted;
        }
    }
    if (copy.size() > 0)
        copyUpTo(range.end);
    return converted;
}

}  // namespace

ConvertedColumn convertColumn(const WrittenColumn& written, const SqlType& type, const Spelling& spelling,
                              bool emptyIsNull, const Progress& progress)
{
    const Column& cells = *written.cells;
    ConvertedColumn result{type, spelling};
    const std::optional<Value> empty =
        !emptyIsNull && isString(type) ? convertTo(type, ValueView::ofText("")) : std::nullopt;
    const bool areIntegers =
        type == TypeKind::Integer && fitsInteger(INT64_MAX, type) && cells.holdsOnly(ValueKind::Integer);
    if (areIntegers || (isPlainText(type) && !empty && cells.holdsOnly(ValueKind::Text))) {
        result.values = {written.cells};
        return result;
    }

    std::vector<ConvertedRange> ranges(rangeCount(cells.size()));
    forEachRange(cells.size(), progress,
                 [&](RowRange range) { ranges[range.number] = convertRange(written, range, result, empty); });
    PlacesSeen places;
    std::size_t textBytes = 0;
    bool anyChanged = false;
    for (const ConvertedRange& range : ranges) {
        for (const auto first : {&ConvertedColumn::unfitRow, &ConvertedColumn::markerRow, &ConvertedColumn::changedRow,
                                 &ConvertedColumn::fractionRow}) {
            if (!(result.*first))
                result.*first = range.found.*first;
        }
        if (result.unfitRow)
            return result;
        places.add(range.places);
        result.mayMergeCells = result.mayMergeCells || range.found.mayMergeCells || places.mayMerge();
        textBytes += range.copy.textBytes();
        anyChanged = anyChanged || range.copy.size() > 0;
    }
    if (!anyChanged) {
        result.values = {written.cells};
        return result;
    }
    Column values;
    values.reserve(cells.size(), textBytes);
    for (ConvertedRange& range : ranges) {
        const Column copy = std::move(range.copy);
        values.appendAll(copy);
        while (values.size() < range.end)
            values.append(cells[values.size()]);
    }
    result.values = viewOf(std::move(values));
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
