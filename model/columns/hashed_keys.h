#pragma once

#include "model/columns/key_codes.h"

#include <cstdint>
#include <vector>

namespace joinlens {

/// Codes for keys of any kinds: one more than the first row that has the key.
class HashedKeys final : public KeyCodes {
public:
    HashedKeys(Columns keys, std::size_t rows, const Progress& progress, RowNumbers& codes);

    std::size_t limit() const override { return m_rows + 1; }
    RowNumber find(std::span<const ValueView> key) const override;

private:
    struct Slot {
        std::uint32_t hash = 0;
        RowNumber code = noRow;
    };
    using Table = std::vector<Slot, Budgeted<Slot>>;

    RowNumbers findEach(const Columns& probe, std::size_t rows, const Progress& progress) const override;
    template <typename AreEqual>
    void fill(std::size_t number, std::span<const std::uint32_t> hashes, const AreEqual& areEqual, RowNumbers& codes,
              const Progress& progress);
    static void grow(Table& table);

    std::size_t tableFor(std::uint32_t hash) const { return (std::uint64_t{hash} * m_tables.size()) >> 32U; }
    template <typename HasKey>
    static std::size_t locate(const Table& table, std::uint32_t hash, const HasKey& hasKey);
    void prefetch(const Table& current, std::span<const std::uint32_t> coming) const;

    Columns m_keys;
    std::size_t m_rows;
    std::vector<Table> m_tables;  // Each has a share of the hashes, so that one core can fill it.
};

}  // namespace joinlens
