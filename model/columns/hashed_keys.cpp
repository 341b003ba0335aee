#include "model/columns/hashed_keys.h"

#include "model/base/parallel.h"

#include <algorithm>
#include <utility>

namespace joinlens {

namespace {

/// Stands for a key whose every part is NULL. No other key has it.
constexpr std::uint32_t nullHash = 0;
/// More than the cache holds.
constexpr std::size_t manySlots = 1 << 17;

template <typename KeyAt>
std::uint32_t hashOf(std::size_t width, const KeyAt& keyAt)
{
    std::uint64_t hash = 0;
    bool isNull = true;
    for (std::size_t i = 0; i < width; ++i) {
        const ValueView part = keyAt(i);
        isNull = isNull && part.isNull();
        hash = mixHash(hash, part.isText() ? std::hash<std::string_view>()(part.bytes) : hashValue(part));
    }
    return isNull ? nullHash : std::max<std::uint32_t>(hash, nullHash + 1);
}

void hashRows(const Columns& keys, std::size_t firstRow, std::span<std::uint32_t> hashes)
{
    for (std::size_t i = 0; i < hashes.size(); ++i)
        hashes[i] = hashOf(keys.size(), [&](std::size_t part) { return keys[part][firstRow + i]; });
}

// Calls `use` with a test of whether a row of `a` and one of `b`, which are not all NULL, have equal keys.
// The usual keys, one text or one integer, are compared as they are stored.
template <typename Use>
void withEquality(const Columns& a, const Columns& b, const Use& use)
{
    const auto bothHoldOnly = [&](ValueKind kind) {
        return a.size() == 1 && a[0].values->holdsOnly(kind) && b[0].values->holdsOnly(kind);
    };
    if (bothHoldOnly(ValueKind::Text)) {
        use([&one = a[0], &other = b[0]](std::size_t ofA, std::size_t ofB) {
            return one.values->bytesAt(one.storedRow(ofA)) == other.values->bytesAt(other.storedRow(ofB));
        });
    } else if (bothHoldOnly(ValueKind::Integer)) {
        use([&one = a[0], &other = b[0]](std::size_t ofA, std::size_t ofB) {
            return one.values->integerAt(one.storedRow(ofA)) == other.values->integerAt(other.storedRow(ofB));
        });
    } else {
        use([&](std::size_t ofA, std::size_t ofB) {
            return std::ranges::equal(a, b, [=](const ColumnView& one, const ColumnView& other) {
                return compareValues(one[ofA], other[ofB]) == 0;
            });
        });
    }
}

}  // namespace

// The slot that holds the key, or the empty one where it belongs.
template <typename HasKey>
std::size_t HashedKeys::locate(const Table& table, std::uint32_t hash, const HasKey& hasKey)
{
    const std::size_t mask = table.size() - 1;
    for (std::size_t at = hash & mask;; at = (at + 1) & mask) {
        const Slot slot = table[at];
        if (slot.code == noRow || (slot.hash == hash && hasKey(slot.code - 1)))
            return at;
    }
}

// A large table is far bigger than the cache, and waiting for each slot in turn would take most of a join's time.
void HashedKeys::prefetch(const Table& current, std::span<const std::uint32_t> coming) const
{
    constexpr std::size_t lead = 8;
    if (coming.size() <= 2 * lead || current.size() < manySlots)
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
    m_tables.resize(std::clamp<std::size_t>(rangeCount(rows), 1, coreCount()), Table(firstSlots));
    codes.assign(rows, nullCode);
    std::vector<std::uint32_t, Budgeted<std::uint32_t>> hashes(rows);
    forEachRange(rows, progress, [&](RowRange range) {
        hashRows(m_keys, range.begin, std::span(hashes).subspan(range.begin, range.end - range.begin));
    });
    withEquality(m_keys, m_keys, [&](const auto& areEqual) {
        forEachPart(m_tables.size(), progress,
                    [&](std::size_t table) { fill(table, hashes, areEqual, codes, progress); });
    });
}

template <typename AreEqual>
void HashedKeys::fill(std::size_t number, std::span<const std::uint32_t> hashes, const AreEqual& areEqual,
                      RowNumbers& codes, const Progress& progress)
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
            prefetch(table, std::span(ownHashes).subspan(i, count - i));
            const RowNumber row = ownRows[i];
            Slot& slot = table[locate(table, ownHashes[i], [&](std::size_t known) { return areEqual(known, row); })];
            if (slot.code == noRow) {
                slot = {.hash = ownHashes[i], .code = row + 1};
                ++used;
            }
            codes[row] = slot.code;
            if (used * (table.size() < manySlots ? 4 : 2) > table.size())
                grow(table);
        }
    }
}

void HashedKeys::grow(Table& table)
{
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
    const std::uint32_t hash = hashOf(key.size(), [key](std::size_t part) { return key[part]; });
    const Table& table = m_tables[tableFor(hash)];
    const auto hasKey = [&](std::size_t known) {
        return std::ranges::equal(m_keys, key, [known](const ColumnView& column, const ValueView& part) {
            return compareValues(column[known], part) == 0;
        });
    };
    return hash == nullHash ? nullCode : table[locate(table, hash, hasKey)].code;
}

RowNumbers HashedKeys::findEach(const Columns& probe, std::size_t rows, const Progress& progress) const
{
    RowNumbers codes(rows, nullCode);
    withEquality(m_keys, probe, [&](const auto& areEqual) {
        forEachRange(rows, progress, [&](RowRange range) {
            std::vector<std::uint32_t> hashes(range.end - range.begin);
            hashRows(probe, range.begin, hashes);
            for (std::size_t i = 0; i < hashes.size(); ++i) {
                if (hashes[i] == nullHash)
                    continue;
                const Table& table = m_tables[tableFor(hashes[i])];
                prefetch(table, std::span(hashes).subspan(i));
                const auto hasKey = [&](std::size_t known) { return areEqual(known, range.begin + i); };
                codes[range.begin + i] = table[locate(table, hashes[i], hasKey)].code;
            }
        });
    });
    return codes;
}

}  // namespace joinlens
