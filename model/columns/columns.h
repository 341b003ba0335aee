#pragma once

#include "model/base/diagnostic.h"
#include "model/base/memory_budget.h"
#include "model/types/value.h"

#include <bit>
#include <cstring>
#include <memory>
#include <vector>

namespace joinlens {

using RowNumber = std::int32_t;
/// Stands for the partner that an outer join did not find.
constexpr RowNumber noRow = -1;
using RowNumbers = std::vector<RowNumber, Budgeted<RowNumber>>;
/// Null means every row, in order.
using SharedRows = std::shared_ptr<const RowNumbers>;

inline SharedRows share(RowNumbers rows)
{
    return std::make_shared<const RowNumbers>(std::move(rows));
}
/// `picks` selects from `rows`; the result says which of the original rows those are.
SharedRows compose(const SharedRows& rows, const SharedRows& picks);
RowNumbers allRows(std::size_t count);

/// Values of any kinds, at nine bytes each plus their text.
class Column {
public:
    void reserve(std::size_t count);
    void append(ValueView value);
    std::size_t size() const { return m_kinds.size(); }
    /// A mark in place of each value that could not be computed. Only what reads them fails.
    static Column failed(std::size_t size, const SqlError& failure);
    const SqlError* failure() const { return m_failure.get(); }
    /// Stands for the columns of a database's table that no query needs.
    static Column unread(std::size_t size);
    bool isUnread() const;

    /// For fetching a row into the cache ahead of its use.
    const void* addressOf(std::size_t row) const { return &m_payloads[row]; }

    ValueView operator[](std::size_t row) const
    {
        const ValueKind kind = m_kinds[row];
        if (kind == ValueKind::Integer || kind == ValueKind::Null)
            return {kind, m_payloads[row]};
        if (kind == ValueKind::Real)
            return ValueView::ofReal(std::bit_cast<double>(m_payloads[row]));
        const char* stored = m_bytes.data() + m_payloads[row];
        std::uint32_t length = 0;
        std::memcpy(&length, stored, sizeof length);
        return {kind, 0, 0, {stored + sizeof length, length}};
    }

private:
    std::vector<ValueKind, Budgeted<ValueKind>> m_kinds;
    // The number, or the place in `m_bytes` of a length and that many bytes.
    std::vector<std::int64_t, Budgeted<std::int64_t>> m_payloads;
    std::basic_string<char, std::char_traits<char>, Budgeted<char>> m_bytes;
    std::shared_ptr<const SqlError> m_failure;
};

/// Some rows of a column. Immutable, so any thread may read it.
struct ColumnView {
    std::shared_ptr<const Column> values;
    SharedRows rows = {};

    std::size_t size() const { return rows ? rows->size() : values->size(); }
    /// Throws the failure of a column that could not be computed.
    void requireValues() const;
    bool isPadded(std::size_t row) const { return rows && (*rows)[row] == noRow; }
    ValueView operator[](std::size_t row) const
    {
        if (!rows)
            return (*values)[row];
        return (*rows)[row] == noRow ? ValueView() : (*values)[(*rows)[row]];
    }
};

using Columns = std::vector<ColumnView>;

inline ColumnView viewOf(Column column)
{
    return {std::make_shared<const Column>(std::move(column))};
}
Columns viewsOf(std::vector<Column> columns);
Columns pick(const Columns& columns, const SharedRows& picks);

struct RowTable {
    Columns columns;
    std::size_t size = 0;
};
using SharedTable = std::shared_ptr<const RowTable>;

SharedTable tableOf(Columns columns, std::size_t size);
SharedTable tableOf(const std::vector<Row>& rows, std::size_t width);
Row rowAt(const Columns& columns, std::size_t row);
std::vector<Row> rowsIn(const RowTable& table);

}  // namespace joinlens
