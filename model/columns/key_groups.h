#pragma once

#include "model/base/progress.h"
#include "model/columns/columns.h"
#include "model/columns/key_codes.h"
#include "model/types/comparison.h"

#include <atomic>
#include <memory>
#include <mutex>
#include <span>

namespace joinlens {

/// `comparable` of each value. Throws `ValueError`.
ColumnView comparableColumn(const ColumnView& values, const SqlType& type, Coercion coercion, const Progress& progress);

/// Puts a zero into `included` for each row whose key is NULL.
void leaveOutNulls(const ColumnView& key, std::vector<char>& included, const Progress& progress);

/// Sorts rows into groups of equal keys. NULL equals NULL here; groups are numbered as they appear.
/// Any thread may read it.
class KeyGroups {
public:
    /// Rows with a zero in `included`, if that is given, belong to no group.
    KeyGroups(Columns keys, std::size_t rows, const Progress& progress, const std::vector<char>& included = {});

    std::size_t size() const { return m_firstRows.size(); }
    /// For each row.
    const RowNumbers& groupOf() const { return m_groupOf; }
    const RowNumbers& firstRows() const { return m_firstRows; }

    /// The rows of each group.
    class Members {
    public:
        /// In their order. Empty for `noRow`.
        std::span<const RowNumber> of(RowNumber group) const
        {
            if (group == noRow)
                return {};
            return {m_rows.data() + m_starts[group], m_rows.data() + m_starts[group + 1]};
        }

    private:
        friend class KeyGroups;

        RowNumbers m_starts;
        RowNumbers m_rows;
    };
    /// They are listed when first asked for.
    const Members& members() const;
    std::span<const RowNumber> members(RowNumber group) const { return members().of(group); }

    /// The group with the key that this row has in other columns, or `noRow`.
    RowNumber find(const Columns& probe, std::size_t row) const;
    /// The same for each row, and much quicker than one by one.
    RowNumbers findAll(const Columns& probe, std::size_t rows, const Progress& progress) const;
    RowNumber find(const std::vector<ValueView>& key) const { return groupWith(m_codes->find(key)); }

private:
    struct LaterMembers {
        std::mutex lock;
        std::atomic<bool> areListed = false;
        Members members;
    };

    RowNumber groupWith(RowNumber code) const { return code == noRow ? noRow : m_groupOfCode[code]; }
    Members listMembers() const;

    RowNumbers m_groupOf;
    std::unique_ptr<const KeyCodes> m_codes;
    RowNumbers m_groupOfCode;
    RowNumbers m_firstRows;
    std::unique_ptr<LaterMembers> m_later = std::make_unique<LaterMembers>();
};

}  // namespace joinlens
