#include "model/columns/key_groups.h"

#include "model/columns/row_loops.h"

#include <QVarLengthArray>

#include <numeric>

namespace joinlens {

ColumnView comparableColumn(const ColumnView& values, const SqlType& type, Coercion coercion, const Progress& progress)
{
    if (!changesValues(coercion, type))
        return values;
    Column keys;
    keys.reserve(values.size());
    for (std::size_t row = 0; row < values.size(); ++row) {
        progress.tick(row + 1);
        keys.append(comparable(values[row], type, coercion).view());
    }
    return viewOf(std::move(keys));
}

void leaveOutNulls(const ColumnView& key, std::vector<char>& included, const Progress& progress)
{
    if (!key.rows && !key.values->hasNulls())
        return;
    for (const RowNumber row : rowsWhere(included.size(), progress, [&key](RowNumber i) { return key.isNull(i); }))
        included[row] = 0;
}

KeyGroups::KeyGroups(Columns keys, std::size_t rows, const Progress& progress, const std::vector<char>& included)
    : m_codes(KeyCodes::of(keys, rows, progress, m_groupOf)), m_groupOfCode(m_codes->limit(), noRow)
{
    // Until here `m_groupOf` holds codes.
    for (std::size_t row = 0; row < rows; ++row) {
        if (!included.empty() && included[row] == 0) {
            m_groupOf[row] = noRow;
            continue;
        }
        RowNumber& group = m_groupOfCode[m_groupOf[row]];
        if (group == noRow) {
            group = static_cast<RowNumber>(m_firstRows.size());
            m_firstRows.push_back(static_cast<RowNumber>(row));
        }
        m_groupOf[row] = group;
    }
}

const KeyGroups::Members& KeyGroups::members() const
{
    if (!m_later->areListed) {
        const std::scoped_lock lock(m_later->lock);
        if (!m_later->areListed)
            m_later->members = listMembers();
        m_later->areListed = true;
    }
    return m_later->members;
}

KeyGroups::Members KeyGroups::listMembers() const
{
    Members members;
    RowNumbers& starts = members.m_starts;
    starts.resize(size() + 1);
    for (const RowNumber group : m_groupOf) {
        if (group != noRow)
            ++starts[group];
    }
    // Each is first the end of its group, and moves back to the start as the group is filled from behind.
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    members.m_rows.resize(starts.back());
    for (auto row = static_cast<RowNumber>(m_groupOf.size()) - 1; row >= 0; --row) {
        if (m_groupOf[row] != noRow)
            members.m_rows[--starts[m_groupOf[row]]] = row;
    }
    return members;
}

RowNumber KeyGroups::find(const Columns& probe, std::size_t row) const
{
    QVarLengthArray<ValueView, 4> key;
    for (const ColumnView& part : probe)
        key.push_back(part[row]);
    return groupWith(m_codes->find(key));
}

RowNumbers KeyGroups::findAll(const Columns& probe, std::size_t rows, const Progress& progress) const
{
    RowNumbers found = m_codes->findAll(probe, rows, progress);
    forEachRange(rows, progress, [&](RowRange range) {
        for (std::size_t row = range.begin; row < range.end; ++row)
            found[row] = groupWith(found[row]);
    });
    return found;
}

}  // namespace joinlens
