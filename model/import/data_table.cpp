#include "model/import/data_table.h"

#include "model/base/files.h"
#include "model/base/text.h"
#include "model/columns/columns.h"
#include "model/types/convert.h"

#include <fmt/core.h>

#include <algorithm>

namespace joinlens {
namespace {

void requireNoNull(const DataTable& file, const Table& declared, const TableColumn& column, const ColumnView& values)
{
    for (std::size_t row = 0; row < values.size(); ++row) {
        if (values[row].isNull())
            throw SqlError("bad-value",
                           fmt::format("Row {} of {} has NULL in {}, which is declared NOT NULL.", row + 1,
                                       fileName(file.path()), column.name),
                           declared.declaration);
    }
}

ColumnView zeros(std::size_t size)
{
    Column column;
    for (std::size_t row = 0; row < size; ++row)
        column.append(ValueView::ofInteger(0));
    return viewOf(std::move(column));
}

/// For each declared column, its place in the file. Only a pseudo or a generated column may have none.
std::vector<std::optional<int>> placesInFile(const DataTable& file, const Table& declared)
{
    const Table& own = file.definition();
    const auto real = std::ranges::count(declared.columns, false, &TableColumn::pseudo);
    std::vector<std::optional<int>> places;
    for (const TableColumn& column : declared.columns) {
        std::optional<int> place = own.findColumn(column.name);
        if (!place && !column.pseudo && !file.namesItsColumns() && real == std::ssize(own.columns))
            place = static_cast<int>(places.size());
        if (!place && !column.pseudo && !column.computed) {
            std::vector<std::string> names;
            for (const TableColumn& other : own.columns)
                names.push_back(other.name);
            throw SqlError("unknown-column",
                           fmt::format("{} has no column {}. It has {}.", fileName(file.path()), column.name,
                                       shortened(listed(names), 120)),
                           declared.declaration);
        }
        places.push_back(place);
    }
    return places;
}

}  // namespace

WantedColumns columnsAsDeclared(const DataTable& file, const Table& declared)
{
    const std::vector<std::optional<int>> places = placesInFile(file, declared);
    WantedColumns wanted;
    for (std::size_t i = 0; i < places.size(); ++i) {
        if (const std::optional<int> place = places[i])
            wanted.push_back({*place, declared.columns[i].type});
    }
    return wanted;
}

SharedTable rowsAsDeclared(DataTable& file, const Table& declared, const std::optional<std::set<int>>& needed,
                           const Progress& progress)
{
    const std::vector<std::optional<int>> places = placesInFile(file, declared);
    WantedColumns wanted;
    std::vector<int> destinations;
    for (int i = 0; i < std::ssize(places); ++i) {
        const std::optional<int> place = places[i];
        if (place && (!needed || needed->contains(i) || file.hasRead(*place))) {
            wanted.push_back({*place, declared.columns[i].type});
            destinations.push_back(i);
        }
    }
    SharedTable rows;
    try {
        rows = file.read(wanted, progress);
    } catch (const BadRows& error) {
        throw SqlError("bad-value", std::string(error.what()) + ".", declared.declaration);
    }
    Columns columns(places.size());
    for (std::size_t i = 0; i < wanted.size(); ++i) {
        const TableColumn& column = declared.columns[destinations[i]];
        columns[destinations[i]] = rows->columns[i];
        if (column.notNull && !file.definition().columns[wanted[i].column].notNull)
            requireNoNull(file, declared, column, rows->columns[i]);
    }
    ColumnView unread;
    for (std::size_t i = 0; i < columns.size(); ++i) {
        if (!places[i] && declared.columns[i].computed) {
            const std::string message = fmt::format("{} lacks the generated column {}, which is not computed here.",
                                                    fileName(file.path()), declared.columns[i].name);
            columns[i] = viewOf(Column::failed(rows->size, SqlError("cannot-run", message, declared.declaration)));
        } else if (!places[i]) {
            columns[i] = zeros(rows->size);
        } else if (!columns[i].values) {
            unread = unread.values ? unread : viewOf(Column::unread(rows->size));
            columns[i] = unread;
        }
    }
    return tableOf(std::move(columns), rows->size);
}

// A fraction that a file has in a whole-number column is kept: rounding it would change which rows match.
std::optional<Value> storedAs(const SqlType& type, ValueView value)
{
    if (type != TypeKind::Integer)
        return convertTo(type, value);
    const std::optional<Value> number = value.isText() ? parseNumber(value.bytes) : Value(value);
    std::optional<Value> stored = convertTo(type, number ? number->view() : value);
    if (stored && number && number->view().isNumber() && compareValues(stored->view(), number->view()) != 0)
        return Value::ofReal(number->view().number());
    return stored;
}

ColumnView retyped(const DataTable& file, const WantedColumn& wanted, const ColumnView& values,
                   const Progress& progress)
{
    const TableColumn& own = file.definition().columns[wanted.column];
    if (own.type == wanted.type || values.values->failure())
        return values;
    Column column;
    for (std::size_t row = 0; row < values.size(); ++row) {
        progress.tick(row + 1);
        const std::optional<Value> value = storedAs(wanted.type, values[row]);
        if (!value)
            throw BadRows(file.path(), fmt::format("row {} of {} has {} in {}, which is declared {}", row + 1,
                                                   file.definition().name, shortened(sqlLiteral(values[row]), 40),
                                                   own.name, typeName(wanted.type)));
        column.append(value->view());
    }
    return viewOf(std::move(column));
}

}  // namespace joinlens
