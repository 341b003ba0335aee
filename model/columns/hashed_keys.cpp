#include "model/columns/hashed_keys.h"

#include "model/base/parallel.h"

#include <QThread>

#include <algorithm>
#include <utility>

namespace joinlens {

namespace {

/// Stands for a key whose every part is NULL. No other key has it.
constexpr std::uint32_t nullHash = 0;

template <typename KeyAt>
std::uint32_t hashOf(std::size_t width, const KeyAt& keyAt)
{
    std::uint64_t hash = 0;
    bool isNull = true;
    for (std::size_t i = 0; i < width; ++i) {
        const ValueView part = keyAt(i);
        isNull = isNull && part.isNull();
        hash = mixHash(hash, hashValue(part));
    }
    return isNull ? nullHash : std::max<std::uint32_t>(hash, nullHash + 1);
}

void hashRows(const Columns& keys, std::size_t firstRow, std::span<std::uint32_t> hashes)
{
    for (std::size_t i = 0; i < hashes.size(); ++i)
        hashes[i] = hashOf(keys.size(), [&](std::size_t part) { return keys[part][firstRow + i]; });
}

bool areEqual(const ValueView& a, const ValueView& b)
{
    if (a.kind == ValueKind::Integer && b.kind == ValueKind::Integer)
        return a.integer == b.integer;
    return a.isText() && b.isText() ? a.bytes == b.bytes : compareValues(a, b) == 0;
}

}  // namespace

// The slot that holds the key, or the empty one where it belongs.
template <typename KeyAt>
std::size_t HashedKeys::locate(const Table& table, const KeyAt& keyAt, std::uint32_t hash) const
{
    const std::size_t mask = table.size() - 1;
    for (std::size_t at = hash & mask;; at = (at + 1) & mask) {
        const Slot slot = table[at];
        bool same = slot.hash == hash;
        for (std::size_t i = 0; same && i < m_keys.size(); ++i)
            same = areEqual(m_keys[i][slot.code - 1], keyAt(i));
        if (same || slot.code == noRow)
            return at;
    }
}

// A large table is far bigger than the cache, and waiting for each slot in turn would take most of a join's time.
void HashedKeys::prefetch(std::span<const std::uint32_t> coming) const
{
    constexpr std::size_t lead = 8;
    if (coming.size() <= 2 * lead)
        return;
    const auto slotFor = [this](std::uint32_t hash) -> const Slot& {
        const Table& table = m_tables[tableFor(hash)];
        return table[hash & (table.size() - 1)];
    };
    __builtin_prefetch(&slotFor(coming[2 * lead]));
    if (const RowNumber code = slotFor(coming[lead]).code; code != noRow && !m_keys[0].rows)
        __builtin_prefetch(m_keys[0].values->addressOf(code - 1));
}

HashedKeys::HashedKeys(Columns keys, std::size_t rows, const Progress& progress, RowNumbers& codes)
    : m_keys(std::move(keys)), m_rows(rows)
{
    constexpr std::size_t firstSlots = 16;
    static const auto cores = static_cast<std::size_t>(QThread::idealThreadCount());
    m_tables.resize(std::clamp<std::size_t>(rangeCount(rows), 1, cores), Table(firstSlots));
    codes.assign(rows, nullCode);
    std::vector<std::uint32_t, Budgeted<std::uint32_t>> hashes(rows);
    forEachRange(rows, progress, [&](RowRange range) {
        hashRows(m_keys, range.begin, std::span(hashes).subspan(range.begin, range.end - range.begin));
    });
    forEachPart(m_tables.size(), progress, [&](std::size_t table) { fill(table, hashes, codes, progress); });
}

void HashedKeys::fill(std::size_t number, std::span<const std::uint32_t> hashes, RowNumbers& codes,
                      const Progress& progress)
{
    constexpr std::size_t batchSize = 4096;
    Table& table = m_tables[number];
    std::size_t used = 0;
    std::vector<RowNumber> ownRows(std::min(batchSize, hashes.size()));
    std::vector<std::uint32_t> ownHashes(ownRows.size());
    for (std::size_t begin = 0; begin < hashes.size(); begin += batchSize) {
        progress.tick(begin + batchSize);
        // Without a branch, which would be guessed wrong for every other row.
        std::size_t count = 0;
        for (std::size_t row = begin; row < std::min(begin + batchSize, hashes.size()); ++row) {
            ownRows[count] = static_cast<RowNumber>(row);
            ownHashes[count] = hashes[row];
            count += hashes[row] != nullHash && tableFor(hashes[row]) == number ? 1 : 0;
        }
        for (std::size_t i = 0; i < count; ++i) {
            prefetch(std::span(ownHashes).subspan(i, count - i));
            const RowNumber row = ownRows[i];
            const auto keyAt = [&](std::size_t part) { return m_keys[part][row]; };
            Slot& slot = table[locate(table, keyAt, ownHashes[i])];
            if (slot.code == noRow) {
                slot = {.hash = ownHashes[i], .code = row + 1};
                ++used;
            }
            codes[row] = slot.code;
            if (used * 2 > table.size())
                grow(table);
        }
    }
}

void HashedKeys::grow(Table& table)
{
    constexpr std::size_t manySlots = 1 << 17;
    Table larger(table.size() * (table.size() < manySlots ? 4 : 2));
    const std::size_t mask = larger.size() - 1;
    for (const Slot slot : table) {
        if (slot.code == noRow)
            continue;
        std::size_t at = slot.hash & mask;
        while (larger[at].code != noRow)
            at = (at + 1) & mask;
        larger[at] = slot;
    }
    table = std::move(larger);
}

RowNumber HashedKeys::find(std::span<const ValueView> key) const
{
    const auto keyAt = [key](std::size_t part) { return key[part]; };
    const std::uint32_t hash = hashOf(key.size(), keyAt);
    const Table& table = m_tables[tableFor(hash)];
    return hash == nullHash ? nullCode : table[locate(table, keyAt, hash)].code;
}

RowNumbers HashedKeys::findEach(const Columns& probe, std::size_t rows, const Progress& progress) const
{
    RowNumbers codes(rows, nullCode);
    forEachRange(rows, progress, [&](RowRange range) {
        std::vector<std::uint32_t> hashes(range.end - range.begin);
        hashRows(probe, range.begin, hashes);
        for (std::size_t i = 0; i < hashes.size(); ++i) {
            if (hashes[i] == nullHash)
                continue;
            prefetch(std::span(hashes).subspan(i));
            const auto keyAt = [&](std::size_t part) { return probe[part][range.begin + i]; };
            const Table& table = m_tables[tableFor(hashes[i])];
            codes[range.begin + i] = table[locate(table, keyAt, hashes[i])].code;
        }
    });
    return codes;
}

}  // namespace joinlens
