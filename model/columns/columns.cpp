#include "model/columns/columns.h"

#include <map>
#include <numeric>

namespace joinlens {

SharedRows compose(const SharedRows& rows, const SharedRows& picks)
{
    if (!rows || !picks)
        return rows ? rows : picks;
    RowNumbers composed(picks->size());
    for (std::size_t i = 0; i < composed.size(); ++i)
        composed[i] = (*picks)[i] == noRow ? noRow : (*rows)[(*picks)[i]];
    return share(std::move(composed));
}

RowNumbers allRows(std::size_t count)
{
    RowNumbers rows(count);
    std::iota(rows.begin(), rows.end(), 0);
    return rows;
}

void Column::reserve(std::size_t count)
{
    m_kinds.reserve(count);
    m_payloads.reserve(count);
}

void Column::append(ValueView value)
{
    m_kinds.push_back(value.kind);
    if (value.kind == ValueKind::Real) {
        m_payloads.push_back(std::bit_cast<std::int64_t>(value.real));
    } else if (value.kind == ValueKind::Integer || value.isNull()) {
        m_payloads.push_back(value.integer);
    } else {
        const auto length = static_cast<std::uint32_t>(value.bytes.size());
        m_payloads.push_back(static_cast<std::int64_t>(m_bytes.size()));
        m_bytes.append(reinterpret_cast<const char*>(&length), sizeof length)
            .append(value.bytes.data(), value.bytes.size());
    }
}

Column Column::failed(std::size_t size, const SqlError& failure)
{
    Column column;
    column.append(ValueView::ofText("‹not computed›"));
    column.m_kinds.resize(size, ValueKind::Text);
    column.m_payloads.resize(size);
    column.m_failure = std::make_shared<const SqlError>(failure);
    return column;
}

Column Column::unread(std::size_t size)
{
    return failed(size, SqlError("not-read", "This column has not been read from its file.", {}));
}

bool Column::isUnread() const
{
    return m_failure && m_failure->diagnostic().code == "not-read";
}

void ColumnView::requireValues() const
{
    if (const SqlError* failure = values->failure())
        throw *failure;
}

Columns viewsOf(std::vector<Column> columns)
{
    Columns views;
    for (Column& column : columns)
        views.push_back(viewOf(std::move(column)));
    return views;
}

Columns pick(const Columns& columns, const SharedRows& picks)
{
    std::map<const RowNumbers*, SharedRows> composed;
    Columns picked;
    for (const ColumnView& column : columns) {
        const auto [known, isNew] = composed.try_emplace(column.rows.get());
        if (isNew)
            known->second = compose(column.rows, picks);
        picked.push_back({column.values, known->second});
    }
    return picked;
}

SharedTable tableOf(Columns columns, std::size_t size)
{
    return std::make_shared<const RowTable>(RowTable{std::move(columns), size});
}

SharedTable tableOf(const std::vector<Row>& rows, std::size_t width)
{
    std::vector<Column> columns(width);
    for (std::size_t i = 0; i < width; ++i) {
        columns[i].reserve(rows.size());
        for (const Row& row : rows)
            columns[i].append(row[i].view());
    }
    return tableOf(viewsOf(std::move(columns)), rows.size());
}

Row rowAt(const Columns& columns, std::size_t row)
{
    Row values;
    values.reserve(columns.size());
    for (const ColumnView& column : columns)
        values.emplace_back(column[row]);
    return values;
}

std::vector<Row> rowsIn(const RowTable& table)
{
    std::vector<Row> rows;
    rows.reserve(table.size);
    for (std::size_t row = 0; row < table.size; ++row)
        rows.push_back(rowAt(table.columns, row));
    return rows;
}

}  // namespace joinlens
