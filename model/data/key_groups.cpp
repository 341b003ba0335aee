#include "model/data/key_groups.h"

#include <numeric>

namespace joinlens {

// The slot that holds the key, or the empty one where it belongs; and the key's hash.
template <typename KeyAt>
std::pair<std::size_t, std::uint32_t> KeyGroups::locate(const KeyAt& keyAt) const
{
    std::uint64_t wide = 0;
    for (std::size_t i = 0; i < m_keys.size(); ++i)
        wide = mixHash(wide, hashValue(keyAt(i)));
    const auto hash = static_cast<std::uint32_t>(wide);
    const std::size_t mask = m_slots.size() - 1;
    for (std::size_t at = hash & mask;; at = (at + 1) & mask) {
        const Slot slot = m_slots[at];
        bool same = slot.group != noRow && slot.hash == hash;
        for (std::size_t i = 0; same && i < m_keys.size(); ++i)
            same = compareValues(m_keys[i][m_firstRows[slot.group]], keyAt(i)) == 0;
        if (same || slot.group == noRow)
            return {at, hash};
    }
}

KeyGroups::KeyGroups(Columns keys, std::size_t rows, const Progress& progress, const std::vector<char>& included)
    : m_keys(std::move(keys)), m_slots(16), m_groupOf(rows, noRow), m_starts{0}
{
    for (std::size_t row = 0; row < rows; ++row) {
        progress.tick(row + 1);
        if (!included.empty() && included[row] == 0)
            continue;
        const auto [at, hash] = locate([&](std::size_t i) { return m_keys[i][row]; });
        if (m_slots[at].group == noRow) {
            m_slots[at] = {hash, static_cast<RowNumber>(m_firstRows.size())};
            m_firstRows.push_back(static_cast<RowNumber>(row));
            m_starts.push_back(0);
        }
        m_groupOf[row] = m_slots[at].group;
        ++m_starts[m_groupOf[row] + 1];
        if (m_firstRows.size() * 2 > m_slots.size())
            grow();
    }
    std::partial_sum(m_starts.begin(), m_starts.end(), m_starts.begin());
    m_members.resize(m_starts.back());
    RowNumbers next = m_starts;
    for (std::size_t row = 0; row < rows; ++row) {
        if (m_groupOf[row] != noRow)
            m_members[next[m_groupOf[row]]++] = static_cast<RowNumber>(row);
    }
}

void KeyGroups::grow()
{
    std::vector<Slot> larger(m_slots.size() * 4);
    const std::size_t mask = larger.size() - 1;
    for (const Slot slot : m_slots) {
        if (slot.group == noRow)
            continue;
        std::size_t at = slot.hash & mask;
        while (larger[at].group != noRow)
            at = (at + 1) & mask;
        larger[at] = slot;
    }
    m_slots = std::move(larger);
}

RowNumber KeyGroups::find(const Columns& probe, std::size_t row) const
{
    return m_slots[locate([&](std::size_t i) { return probe[i][row]; }).first].group;
}

RowNumber KeyGroups::find(const std::vector<ValueView>& key) const
{
    return m_slots[locate([&key](std::size_t i) { return key[i]; }).first].group;
}

}  // namespace joinlens
