#include "model/data/grid_table.h"

#include "model/base/text.h"
#include "model/data/cell_values.h"
#include "model/data/header_row.h"

#include <fmt/core.h>

#include <utility>

namespace joinlens {

namespace {

/// The readings that fit every cell of a column so far. Index 0 is a decimal point or day first.
struct Readings {
    std::array<bool, 2> number{true, true};
    std::array<bool, 2> date{true, true};
    bool boolean = true;
    std::array<bool, 2> fractions{};
    bool times = false;
    bool anyValue = false;
    std::optional<std::size_t> firstTextRow;
    std::optional<std::size_t> firstDoubtfulRow;  // The two readings of it differ.

    bool isNumber() const { return anyValue && (number[0] || number[1]); }
    bool isDate() const { return anyValue && (date[0] || date[1]); }
};

constexpr std::array<char, 2> decimalMarks = {'.', ','};
constexpr std::array<DateOrder, 2> dateOrders = {DateOrder::DayFirst, DateOrder::MonthFirst};

class TableBuilder {
public:
    TableBuilder(const CellGrid& grid, const ImportOptions& options, const std::string& path, const Progress& progress)
        : m_grid(grid), m_path(path), m_progress(progress), m_layout(layoutOf(grid, options.headerLine, path))
    {
        m_result.detected = options;
        m_result.detected.headerLine = m_layout.headerLine;
        m_result.notices = m_layout.notices;
    }

    ImportedTable run() &&
    {
        std::vector<Readings> readings;
        for (const std::size_t column : m_layout.columns)
            readings.push_back(readingsOf(column));
        settleDecimalMark(readings);
        settleDateOrder(readings);
        Columns columns;
        for (std::size_t i = 0; i < readings.size(); ++i) {
            const auto chosen = m_result.detected.types.find(m_layout.names[i]);
            const SqlType type = chosen != m_result.detected.types.end() ? chosen->second : typeOf(readings[i]);
            if (chosen == m_result.detected.types.end())
                noticeStrayText(i, readings[i]);
            m_result.definition.columns.push_back({m_layout.names[i], type, typeName(type)});
            columns.push_back(viewOf(convert(i, type, readings[i])));
        }
        m_result.definition.origin = TableOrigin::Outside;
        m_result.rows = tableOf(std::move(columns), m_layout.rows.size());
        return std::move(m_result);
    }

private:
    std::string placeOf(std::size_t row) const { return fmt::format("{}:{}", m_path, m_grid.line(row)); }

    std::string_view cell(std::size_t row, std::size_t column) const
    {
        const std::string_view text = m_grid.cell(row, column);
        return m_layout.spaceAfterSeparator && column > 0 && text.starts_with(' ') ? text.substr(1) : text;
    }

    static void narrow(Readings& readings, std::string_view text, std::size_t row)
    {
        // Most cells of most large files are plain whole numbers.
        constexpr std::size_t short15 = 15;
        if (text.size() <= short15 && (text[0] != '0' || text.size() == 1) && allDigits(text)) {
            readings.date = {false, false};
            readings.boolean = false;
            return;
        }
        std::array<double, 2> values{};
        for (std::size_t i = 0; i < 2; ++i) {
            const auto number = readings.number.at(i) ? readNumber(text, decimalMarks.at(i)) : std::nullopt;
            const auto date = readings.date.at(i) ? readDate(text, dateOrders.at(i)) : std::nullopt;
            readings.number.at(i) = number.has_value();
            readings.date.at(i) = date.has_value();
            readings.fractions.at(i) =
                readings.fractions.at(i) || (number && number->view().kind == ValueKind::Decimal);
            readings.times = readings.times || (date && date->hasTime);
            values.at(i) = number ? number->view().number() : static_cast<double>(date ? date->instant : 0);
        }
        readings.boolean = readings.boolean && readBoolean(text);
        if (values[0] != values[1] && !readings.firstDoubtfulRow)
            readings.firstDoubtfulRow = row;
    }

    Readings readingsOf(std::size_t column) const
    {
        Readings readings;
        for (const std::size_t row : m_layout.rows) {
            m_progress.tick(row);
            const std::string_view text = cell(row, column);
            if (text.empty() || (!isDigit(text[0]) && isMissingMarker(text)))
                continue;
            readings.anyValue = true;
            narrow(readings, text, row);
            if (!readings.isNumber() && !readings.isDate() && !readings.boolean) {
                readings.firstTextRow = row;
                break;
            }
        }
        return readings;
    }

    /// What the columns that can be read in one way only say, if they agree; and a column that is in doubt.
    std::pair<std::optional<std::size_t>, std::optional<std::size_t>>
    evidence(const std::vector<Readings>& all, std::array<bool, 2> Readings::*fits) const
    {
        std::array<bool, 2> seen{};
        std::optional<std::size_t> doubtful;
        for (std::size_t i = 0; i < all.size(); ++i) {
            const std::array<bool, 2> fit = all[i].*fits;
            if (fit[0] != fit[1])
                seen.at(fit[0] ? 0 : 1) = true;
            else if (fit[0] && all[i].firstDoubtfulRow && !doubtful
                     && !m_result.detected.types.contains(m_layout.names[i]))
                doubtful = i;
        }
        return {seen[0] != seen[1] ? std::optional<std::size_t>(seen[0] ? 0 : 1) : std::nullopt, doubtful};
    }

    [[noreturn]] void failAsAmbiguous(std::size_t index, const Readings& readings, std::string_view question) const
    {
        const std::size_t row = readings.firstDoubtfulRow.value_or(0);
        throw AmbiguousFile(placeOf(row),
                            fmt::format("'{}' in the column {} is ambiguous: {}", cell(row, m_layout.columns[index]),
                                        m_layout.names[index], question));
    }

    void settleDecimalMark(const std::vector<Readings>& readings)
    {
        ImportOptions& options = m_result.detected;
        const auto [shown, doubtful] = evidence(readings, &Readings::number);
        if (!options.decimalMark && !shown && doubtful) {
            // Outside a semicolon file, 1.234 is taken as it is everywhere in computing; so is 1,234 among commas.
            const std::string_view text =
                cell(readings[*doubtful].firstDoubtfulRow.value_or(0), m_layout.columns[*doubtful]);
            if (options.separator == ';'
                || (options.separator.value_or(',') != ',' && text.find(',') != std::string_view::npos))
                failAsAmbiguous(
                    *doubtful, readings[*doubtful],
                    "is the decimal mark a point or a comma? Choose it in the preview, or with --decimal-mark");
        }
        options.decimalMark = options.decimalMark.value_or(decimalMarks.at(shown.value_or(0)));
    }

    void settleDateOrder(const std::vector<Readings>& readings)
    {
        ImportOptions& options = m_result.detected;
        const auto [shown, doubtful] = evidence(readings, &Readings::date);
        if (!options.dateOrder && !shown && doubtful)
            failAsAmbiguous(*doubtful, readings[*doubtful],
                            "is the day or the month first? Choose it in the preview, or with --date-order dmy or mdy");
        options.dateOrder = options.dateOrder.value_or(dateOrders.at(shown.value_or(0)));
    }

    // One odd cell turns a column of numbers or dates into text, which sorts and compares differently.
    void noticeStrayText(std::size_t index, const Readings& readings)
    {
        const std::size_t sample = std::min<std::size_t>(m_layout.rows.size(), 40);
        const std::string_view odd = readings.firstTextRow ? cell(*readings.firstTextRow, m_layout.columns[index]) : "";
        if (!readings.firstTextRow || allDigits(odd))
            return;
        std::size_t typed = 0;
        for (std::size_t i = 0; i < sample; ++i) {
            const std::string_view text = cell(m_layout.rows[i], m_layout.columns[index]);
            typed += readNumber(text, '.') || readNumber(text, ',') || readDate(text, DateOrder::DayFirst)
                             || readDate(text, DateOrder::MonthFirst)
                         ? 1
                         : 0;
        }
        if (typed * 3 >= sample * 2)
            m_result.notices.push_back(
                fmt::format("{}: the column {} is read as text, because '{}' is not like its other values.",
                            placeOf(*readings.firstTextRow), m_layout.names[index], shortened(odd, 40)));
    }

    // The file's own reading, unless only the other fits this column.
    static std::size_t chosen(const std::array<bool, 2>& fits, bool second)
    {
        return fits[0] != fits[1] ? (fits[0] ? 0 : 1) : (second ? 1 : 0);
    }
    std::size_t markIndex(const Readings& readings) const
    {
        return chosen(readings.number, m_result.detected.decimalMark == ',');
    }

    SqlType typeOf(const Readings& readings) const
    {
        if (readings.isNumber())
            return readings.fractions.at(markIndex(readings)) ? TypeKind::Decimal : TypeKind::Integer;
        if (readings.isDate())
            return readings.times ? TypeKind::Timestamp : TypeKind::Date;
        return readings.anyValue && readings.boolean ? TypeKind::Boolean : TypeKind::Text;
    }

    std::optional<Value> typedValue(std::string_view text, const SqlType& type, const Readings& readings) const
    {
        if (isInstant(type)) {
            if (const auto date = readDate(
                    trimmed(text),
                    dateOrders.at(chosen(readings.date, m_result.detected.dateOrder == DateOrder::MonthFirst))))
                return Value::ofText(type == TypeKind::Date ? formatDate(date->instant)
                                                            : formatTimestamp(date->instant));
            return std::nullopt;
        }
        const auto number =
            isNumeric(type) ? readNumber(trimmed(text), decimalMarks.at(markIndex(readings))) : std::nullopt;
        return convertTo(type, number ? number->view() : ValueView::ofText(text));
    }

    Column convert(std::size_t index, const SqlType& type, const Readings& readings)
    {
        Column column;
        column.reserve(m_layout.rows.size());
        const bool keepsEmpty = type == TypeKind::Text && !m_result.detected.emptyIsNull;
        bool noticed = false;
        for (const std::size_t row : m_layout.rows) {
            m_progress.tick(row);
            const std::string_view text = cell(row, m_layout.columns[index]);
            if (type == TypeKind::Text || text.empty()) {
                column.append(text.empty() && !keepsEmpty ? ValueView() : ValueView::ofText(text));
            } else if (const auto whole =
                           type == TypeKind::Integer && allDigits(text) ? readNumber(text, '.') : std::nullopt) {
                column.append(whole->view());
            } else if (isMissingMarker(text)) {
                column.append({});
                if (!std::exchange(noticed, true))
                    m_result.notices.push_back(fmt::format("{}: '{}' in the column {} is read as NULL.", placeOf(row),
                                                           text, m_layout.names[index]));
            } else if (const std::optional<Value> value = typedValue(text, type, readings)) {
                column.append(value->view());
            } else {
                throw FileError(placeOf(row), fmt::format("'{}' in the column {} is not {}", shortened(text, 40),
                                                          m_layout.names[index], typeName(type)));
            }
        }
        return column;
    }

    const CellGrid& m_grid;
    const std::string& m_path;
    const Progress& m_progress;
    GridLayout m_layout;
    ImportedTable m_result;
};

}  // namespace

ImportedTable tableFromGrid(const CellGrid& grid, const ImportOptions& options, const std::string& path,
                            const Progress& progress)
{
    return TableBuilder(grid, options, path, progress).run();
}

}  // namespace joinlens
