#pragma once

#include "model/base/progress.h"
#include "model/columns/columns.h"
#include "model/types/comparison.h"

#include <span>

namespace joinlens {

/// `comparable` of each value. Throws `ValueError`.
ColumnView comparableColumn(const ColumnView& values, const SqlType& type, Coercion coercion, const Progress& progress);

/// Sorts rows into groups of equal keys, by hashing. NULL equals NULL here; groups are numbered as they appear.
class KeyGroups {
public:
    /// Rows with a zero in `included`, if that is given, belong to no group.
    KeyGroups(Columns keys, std::size_t rows, const Progress& progress, const std::vector<char>& included = {});

    std::size_t size() const { return m_starts.size() - 1; }
    /// For each row.
    const RowNumbers& groupOf() const { return m_groupOf; }
    const RowNumbers& firstRows() const { return m_firstRows; }
    /// Empty for `noRow`.
    std::span<const RowNumber> members(RowNumber group) const
    {
        if (group == noRow)
            return {};
        return {m_members.data() + m_starts[group], m_members.data() + m_starts[group + 1]};
    }

    /// The group with the key that this row has in other columns, or `noRow`.
    RowNumber find(const Columns& probe, std::size_t row) const;
    /// The same for each row. Much quicker than one by one, since it fetches the slots ahead.
    RowNumbers findAll(const Columns& probe, std::size_t rows, const Progress& progress) const;
    RowNumber find(const std::vector<ValueView>& key) const;

private:
    struct Slot {
        std::uint32_t hash = 0;
        RowNumber group = noRow;
    };

    template <typename KeyAt>
    std::size_t locate(const KeyAt& keyAt, std::uint32_t hash) const;
    void prefetch(const std::vector<std::uint32_t>& hashes, std::size_t row) const;
    void grow();

    Columns m_keys;
    std::vector<Slot> m_slots;
    RowNumbers m_groupOf;
    RowNumbers m_firstRows;
    RowNumbers m_starts;
    RowNumbers m_members;
};

}  // namespace joinlens
