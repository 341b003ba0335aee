#include "model/backends/duckdb_files/copied_table.h"

#include "model/columns/columns.h"
#include "model/connections/duckdb/column_types.h"
#include "model/types/convert.h"

#include <fmt/core.h>

namespace joinlens {

namespace {

template <typename Test>
bool allValues(const ColumnView& values, const Test& test)
{
    for (std::size_t row = 0; row < values.size(); ++row) {
        if (!values[row].isNull() && !test(values[row]))
            return false;
    }
    return true;
}

bool allOfKind(const ColumnView& values, ValueKind kind)
{
    return allValues(values, [kind](ValueView value) { return value.kind == kind; });
}

// A SQLite file may have anything in any column, and a column of whole numbers keeps its fractions.
SqlType typeOfNumbers(const ColumnView& values, const SqlType& declared)
{
    if (declared == TypeKind::Boolean && allValues(values, [](ValueView value) {
            return value.kind == ValueKind::Integer && (value.integer == 0 || value.integer == 1);
        }))
        return declared;
    const bool hasFractions = isNumeric(declared) && declared != TypeKind::Integer;
    if (!hasFractions && declared != TypeKind::Money && allOfKind(values, ValueKind::Integer))
        return SqlType::bigInt();
    if (declared != TypeKind::Float && allValues(values, [](ValueView value) { return value.isExactNumber(); })) {
        duck::DecimalDigits digits;
        for (std::size_t row = 0; row < values.size(); ++row) {
            if (!values[row].isNull())
                digits.add(values[row]);
        }
        return digits.type().value_or(TypeKind::Text);
    }
    if (declared.isSinglePrecision()
        && allValues(values, [](ValueView value) { return static_cast<float>(value.number()) == value.number(); }))
        return declared;
    const bool areDoubles = allValues(values, [](ValueView value) {
        return value.kind != ValueKind::Integer || compareValues(ValueView::ofReal(value.number()), value) == 0;
    });
    return areDoubles ? TypeKind::Float : TypeKind::Text;
}

SqlType typeThatHolds(const ColumnView& values, const SqlType& declared)
{
    const bool isEmpty = allValues(values, [](ValueView) { return false; });
    if (isString(declared) || (isEmpty && declared == TypeKind::Unknown))
        return declared == TypeKind::Char ? declared : TypeKind::Text;
    if (!isEmpty && allOfKind(values, ValueKind::Blob))
        return TypeKind::Blob;
    const bool isAmount = isNumeric(declared) || declared == TypeKind::Money || declared == TypeKind::Boolean;
    if ((!isEmpty || isAmount) && allValues(values, [](ValueView value) { return value.isNumber(); }))
        return typeOfNumbers(values, declared);
    if (declared == TypeKind::Array) {
        const SqlType& element = declared.element();
        const bool isPlain = element == TypeKind::Integer || element == TypeKind::Text || element == TypeKind::Boolean;
        return isPlain ? declared : TypeKind::Text;
    }
    if (isAmount || duck::nameOfType(declared).empty())
        return TypeKind::Text;
    const bool fit =
        allValues(values, [&declared](ValueView value) { return convertTo(declared, value) == Value(value); });
    return fit ? declared : TypeKind::Text;
}

/// Whether the appender cannot make such a value of our text.
bool needsCast(const SqlType& type)
{
    return type == TypeKind::Array || type == TypeKind::Interval || type == TypeKind::Char || type.withZone;
}

std::string valueOfCopy(const std::string& column, const SqlType& type)
{
    if (type == TypeKind::Array)
        return fmt::format("CAST(CAST({} AS JSON) AS {}[])", column, duck::nameOfType(type.element()));
    return needsCast(type) ? duck::castFromText(column, type) : column;
}

}  // namespace

ScannedTable::Scan copyInto(duck::Instance& duckdb, const std::string& name, const RowTable& rows,
                            const WantedColumns& columns, const Progress& progress)
{
    ScannedTable::Scan scan{"memory.main." + duck::sqlName(name)};
    std::vector<std::string> definitions;
    std::vector<bool> isText;
    for (std::size_t i = 0; i < columns.size(); ++i) {
        progress.check();
        const SqlError* failure = rows.columns[i].values->failure();
        const SqlType type = failure ? TypeKind::Text : typeThatHolds(rows.columns[i], columns[i].type);
        const std::string column = fmt::format("c{}", i + 1);
        isText.push_back(type == TypeKind::Text || needsCast(type));
        definitions.push_back(fmt::format("{} {}", column, isText.back() ? "VARCHAR" : duck::nameOfType(type)));
        scan.values.push_back(failure ? fmt::format("CAST(error({}) AS VARCHAR)", duck::sqlText(failure->what()))
                                      : valueOfCopy(column, type));
    }
    duckdb.run(fmt::format("CREATE OR REPLACE TABLE {} ({})", scan.from, joined(definitions, ", ")), progress);
    std::string text;
    const auto cell = [&](std::size_t row, std::size_t column) {
        const ValueView value = rows.columns[column][row];
        if (!isText[column] || value.isNull() || value.isText())
            return value;
        text = plainText(value);
        return ValueView::ofText(text);
    };
    duckdb.append(name, rows.size, columns.size(), cell, progress);
    return scan;
}

}  // namespace joinlens
