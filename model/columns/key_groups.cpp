#include "model/columns/key_groups.h"

#include <numeric>

namespace joinlens {

namespace {

template <typename KeyAt>
std::uint32_t hashOf(std::size_t width, const KeyAt& keyAt)
{
    std::uint64_t hash = 0;
    for (std::size_t i = 0; i < width; ++i)
        hash = mixHash(hash, hashValue(keyAt(i)));
    return static_cast<std::uint32_t>(hash);
}

std::vector<std::uint32_t> hashesOf(const Columns& keys, std::size_t rows, const Progress& progress)
{
    std::vector<std::uint32_t> hashes(rows);
    for (std::size_t row = 0; row < rows; ++row) {
        progress.tick(row + 1);
        hashes[row] = hashOf(keys.size(), [&](std::size_t i) { return keys[i][row]; });
    }
    return hashes;
}

}  // namespace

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

// The slot that holds the key, or the empty one where it belongs.
template <typename KeyAt>
std::size_t KeyGroups::locate(const KeyAt& keyAt, std::uint32_t hash) const
{
    const std::size_t mask = m_slots.size() - 1;
    for (std::size_t at = hash & mask;; at = (at + 1) & mask) {
        const Slot slot = m_slots[at];
        bool same = slot.group != noRow && slot.hash == hash;
        for (std::size_t i = 0; same && i < m_keys.size(); ++i)
            same = compareValues(m_keys[i][m_firstRows[slot.group]], keyAt(i)) == 0;
        if (same || slot.group == noRow)
            return at;
    }
}

// A large table is far bigger than the cache, and waiting for each slot in turn would take most of a join's time.
void KeyGroups::prefetch([[maybe_unused]] const std::vector<std::uint32_t>& hashes,
                         [[maybe_unused]] std::size_t row) const
{
#ifdef __GNUC__
    constexpr std::size_t lead = 8;
    if (row + 3 * lead >= hashes.size())
        return;
    const auto slotFor = [&](std::size_t ahead) -> const Slot& {
        return m_slots[hashes[row + ahead] & (m_slots.size() - 1)];
    };
    __builtin_prefetch(&slotFor(3 * lead));
    if (const RowNumber group = slotFor(2 * lead).group; group != noRow)
        __builtin_prefetch(&m_firstRows[group]);
    if (const RowNumber group = slotFor(lead).group; group != noRow && !m_keys.empty() && !m_keys[0].rows)
        __builtin_prefetch(m_keys[0].values->addressOf(m_firstRows[group]));
#endif
}

KeyGroups::KeyGroups(Columns keys, std::size_t rows, const Progress& progress, const std::vector<char>& included)
    : m_keys(std::move(keys)), m_slots(16), m_groupOf(rows, noRow), m_starts{0}
{
    const std::vector<std::uint32_t> hashes = hashesOf(m_keys, rows, progress);
    for (std::size_t row = 0; row < rows; ++row) {
        progress.tick(row + 1);
        prefetch(hashes, row);
        if (!included.empty() && included[row] == 0)
            continue;
        const std::size_t at = locate([&](std::size_t i) { return m_keys[i][row]; }, hashes[row]);
        if (m_slots[at].group == noRow) {
            m_slots[at] = {hashes[row], static_cast<RowNumber>(m_firstRows.size())};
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
    const auto keyAt = [&](std::size_t i) { return probe[i][row]; };
    return m_slots[locate(keyAt, hashOf(probe.size(), keyAt))].group;
}

RowNumbers KeyGroups::findAll(const Columns& probe, std::size_t rows, const Progress& progress) const
{
    const std::vector<std::uint32_t> hashes = hashesOf(probe, rows, progress);
    RowNumbers groups(rows);
    for (std::size_t row = 0; row < rows; ++row) {
        progress.tick(row + 1);
        prefetch(hashes, row);
        groups[row] = m_slots[locate([&](std::size_t i) { return probe[i][row]; }, hashes[row])].group;
    }
    return groups;
}

RowNumber KeyGroups::find(const std::vector<ValueView>& key) const
{
    const auto keyAt = [&key](std::size_t i) { return key[i]; };
    return m_slots[locate(keyAt, hashOf(key.size(), keyAt))].group;
}

}  // namespace joinlens
