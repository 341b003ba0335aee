#include "model/import/later_cells.h"

#include "model/base/text.h"
#include "model/import/cell_values.h"
#include "model/import/file_blocks.h"

#include <algorithm>

namespace joinlens {

std::optional<Value> CellRule::valueOf(std::string_view cell) const
{
    const bool isNamedFloat = type == TypeKind::Float && convertTo(type, ValueView::ofText(cell));
    if (!isString(type) && (cell.empty() || (!isDigit(cell[0]) && isMissingMarker(cell) && !isNamedFloat)))
        return Value();
    const ValueView compact = compactForm(cell);
    if (!isGuessed)
        return valueOfCell(compact, type, spelling, false);
    if (isNumeric(type))
        return compact.kind == ValueKind::Integer ? Value(compact) : readNumber(cell, spelling.decimalMark);
    if (type == TypeKind::Boolean) {
        const std::optional<bool> truth = readBoolean(cell);
        return truth ? std::optional(Value::ofBoolean(*truth)) : std::nullopt;
    }
    const std::optional<WrittenDate> date = readDate(cell, spelling.dateOrder);
    if (!date || (date->hasTime && type == TypeKind::Date))
        return std::nullopt;
    return Value::ofText(type == TypeKind::Date ? formatDate(date->instant) : formatTimestamp(date->instant));
}

bool CellRule::isAmbiguous(std::string_view cell) const
{
    if (spellingIsSettled)
        return false;
    if (isInstant(type) && !allDigits(cell.substr(0, 4))) {
        const std::optional<WrittenDate> dayFirst = readDate(cell, DateOrder::DayFirst);
        const std::optional<WrittenDate> monthFirst = readDate(cell, DateOrder::MonthFirst);
        return dayFirst && monthFirst && dayFirst->instant != monthFirst->instant;
    }
    if (!isNumeric(type) || cell.find_first_of(".,") == notFound)
        return false;
    const std::optional<Value> withPoint = readNumber(cell, '.');
    const std::optional<Value> withComma = readNumber(cell, ',');
    return withPoint && withComma && withPoint != withComma;
}

std::optional<std::size_t> lineOfCell(const std::string& path, const ImportOptions& options, std::size_t firstLine,
                                      std::size_t place, std::string_view cell, const Progress& progress)
{
    const std::string wanted = encode(cell, {options.encoding.value_or(Encoding()).name}).value_or("");
    std::string text;
    std::size_t line = 1;
    std::size_t rowLine = 1;
    std::size_t cellsBefore = 0;
    bool inQuotes = false;
    bool quoteMayOpen = true;
    char previous = '\0';
    const auto isFound = [&] { return cellsBefore == place && rowLine >= firstLine && text == wanted; };
    const auto take = [&](char c) {
        const char before = std::exchange(previous, c);
        const bool endsLine = c == '\r' || c == '\n';
        line += endsLine && !(before == '\r' && c == '\n') ? 1 : 0;
        if (c == '"' && options.quoting != Quoting::Never && (inQuotes || quoteMayOpen) && line >= firstLine) {
            text.append(!inQuotes && before == '"' ? 1 : 0, '"');
            inQuotes = !inQuotes;
        } else if (inQuotes || (!endsLine && c != options.separator)) {
            text += c;
            quoteMayOpen = inQuotes;
        } else if (isFound()) {
            return false;
        } else {
            text.clear();
            quoteMayOpen = true;
            cellsBefore = endsLine ? 0 : cellsBefore + 1;
            rowLine = endsLine ? line : rowLine;
        }
        return true;
    };
    forEachBlock(path, progress, [&take](std::string_view bytes) { return std::ranges::all_of(bytes, take); });
    return isFound() ? std::optional(rowLine) : std::nullopt;
}

}  // namespace joinlens
