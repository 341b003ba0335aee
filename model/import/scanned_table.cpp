#include "model/import/scanned_table.h"

#include "model/base/files.h"
#include "model/columns/columns.h"
#include "model/connections/duckdb/column_types.h"
#include "model/connections/duckdb/instance.h"
#include "model/run/backend.h"
#include "model/types/decimal.h"

#include <fmt/core.h>

namespace joinlens {

namespace {

constexpr std::size_t bytesPerValue = 9;

}  // namespace

ScannedTable::ScannedTable(std::string name, std::string path)
    : DataTable(Table(), std::move(path)), m_stamp(fileStamp(this->path()))
{
    m_definition.name = std::move(name);
    m_definition.origin = TableOrigin::Outside;
}

// Columns grow by doubling, and the joins need room too.
bool ScannedTable::fitsIn(std::size_t maxMemory) const
{
    return m_size && *m_size <= defaultMaxRows
           && *m_size * m_definition.columns.size() * bytesPerValue + m_textBytes <= maxMemory / 2;
}

SharedTable ScannedTable::read(const WantedColumns& columns, const Progress& progress)
{
    WantedColumns unread;
    for (const WantedColumn& wanted : columns) {
        if (!hasRead(wanted.column))
            unread.push_back({wanted.column, m_definition.columns[wanted.column].type});
    }
    if (!unread.empty()) {
        const SharedTable rows = fetch(unread, progress);
        for (std::size_t i = 0; i < unread.size(); ++i)
            m_columns[unread[i].column] = std::make_shared<const ColumnView>(rows->columns[i]);
    }
    Columns values;
    for (const WantedColumn& wanted : columns)
        values.push_back(retyped(*this, wanted, *m_columns.at(wanted.column), progress));
    return tableOf(std::move(values), m_size.value_or(0));
}

SharedTable ScannedTable::fetch(const WantedColumns& columns, const Progress& progress)
{
    progress.report("Reading " + fileName(path()));
    std::vector<Column> values(columns.size());
    std::size_t size = 0;
    std::size_t bytes = 0;
    const auto addRow = [&](const Row& row) {
        for (std::size_t i = 0; i < values.size(); ++i) {
            values[i].append(row[i].view());
            bytes += bytesPerValue + row[i].view().bytes.size();
        }
        if (++size > INT32_MAX || bytes > defaultMemoryBudget())
            throw FileError(path(), "there is not enough memory to read it");
    };
    withDuckDb([&](duck::Instance& duckdb) {
        const Scan parts = scan(duckdb, columns, progress);
        duckdb.select(fmt::format("SELECT {} FROM {}", columns.empty() ? "1" : joined(parts.values, ", "), parts.from),
                      addRow, progress);
    });
    // Columns that are read at different times must be of the same rows.
    if (fileStamp(path()) != m_stamp || size != m_size.value_or(size))
        throw FileError(path(), "it has changed while it was read");
    return tableOf(viewsOf(std::move(values)), size);
}

void ScannedTable::withDuckDb(const std::function<void(duck::Instance&)>& work) const
{
    try {
        duck::Instance duckdb({scannedFile()});
        work(duckdb);
    } catch (const ConnectionError& error) {
        throw FileError(path(), error.what());
    } catch (const StatementError& error) {
        const std::string message = error.what();
        const std::size_t placeEnd = message.find(": ");
        if (placeEnd != notFound && message.substr(0, placeEnd + 1).find(fileName(path()) + ":") != notFound)
            throw FileError(message.substr(0, placeEnd), message.substr(placeEnd + 2));
        throw FileError(path(), message);
    }
}

std::string ScannedTable::asWanted(duck::Instance& duckdb, const std::string& value, const WantedColumn& wanted) const
{
    const TableColumn& own = m_definition.columns[wanted.column];
    SqlType type = wanted.type;
    const bool isAnyDecimal = type == TypeKind::Decimal && type.precision == SqlType::unlimited;
    const bool isExactAlready = isAnyDecimal && (own.type == TypeKind::Integer || own.type == TypeKind::Decimal);
    if (type == own.type || isExactAlready || duck::nameOfType(type).empty())
        return value;
    if (isAnyDecimal)
        type = {TypeKind::Decimal, duck::DecimalDigits::most, duck::DecimalDigits::most / 2};
    const auto reader = [type, declared = wanted.type, name = own.name, file = path()](std::string_view text,
                                                                                       const Progress&) {
        const std::optional<Value> stored = storedAs(declared, ValueView::ofText(text));
        if (!stored || !holdsExactly(type, stored->view()))
            throw FileError(file, fmt::format("{} in the column {} is not {}", shortened(quotedWith(text, '\''), 40),
                                              name, typeName(type)));
        return *stored;
    };
    return readBy(duckdb, fmt::format("CAST({} AS VARCHAR)", value), type, reader);
}

std::string ScannedTable::readBy(duck::Instance& duckdb, const std::string& text, const SqlType& type,
                                 TextReader reader)
{
    if (type == TypeKind::Blob)
        return fmt::format("encode({})", text);
    const std::string function =
        duckdb.define([reader = std::move(reader)](std::string_view cell, const Progress& progress) {
            const Value value = reader(cell, progress);
            return value.isNull() ? std::nullopt : std::optional(plainText(value.view()));
        });
    return duck::castFromText(fmt::format("{}({})", function, text), type);
}

bool ScannedTable::holdsExactly(const SqlType& type, ValueView value)
{
    if (type == TypeKind::Integer)
        return value.kind == ValueKind::Integer;
    if (type != TypeKind::Decimal)
        return true;
    duck::DecimalDigits digits;
    digits.add(value.kind == ValueKind::Decimal ? ValueView::ofDecimal(withoutTrailingZeros(value.bytes)) : value);
    return digits.scale <= type.scale && digits.whole <= type.precision - type.scale;
}

void requireDuckDb(const std::string& path, std::string_view why)
{
    if (const std::optional<std::string> missing = duck::whyUnavailable())
        throw FileError(path, fmt::format("{}. {}", why, *missing));
}

}  // namespace joinlens
