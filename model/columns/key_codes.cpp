#include "model/columns/key_codes.h"

#include "model/base/parallel.h"
#include "model/columns/hashed_keys.h"

#include <algorithm>
#include <limits>

namespace joinlens {

namespace {

/// Keys that are all picked by the same row numbers from far fewer stored rows, as a lookup's are after a join.
struct RepeatedRows {
    Columns stored;
    std::size_t size = 0;
    SharedRows picks;

    RowNumbers spread(const RowNumbers& storedCodes, std::size_t rows, const Progress& progress) const
    {
        RowNumbers codes(rows);
        forEachRange(rows, progress, [&](RowRange range) {
            for (std::size_t row = range.begin; row < range.end; ++row)
                codes[row] = (*picks)[row] == noRow ? KeyCodes::nullCode : storedCodes[(*picks)[row]];
        });
        return codes;
    }
};

std::optional<RepeatedRows> repeatedRowsOf(const Columns& keys, std::size_t rows)
{
    if (keys.empty() || !keys[0].rows || keys[0].values->size() > rows / 2)
        return std::nullopt;
    RepeatedRows repeated{.stored = {}, .size = keys[0].values->size(), .picks = keys[0].rows};
    for (const ColumnView& key : keys) {
        if (key.rows != repeated.picks || key.values->size() != repeated.size)
            return std::nullopt;
        repeated.stored.push_back({key.values});
    }
    return repeated;
}

struct IntegerBounds {
    std::int64_t least = std::numeric_limits<std::int64_t>::max();
    std::int64_t greatest = std::numeric_limits<std::int64_t>::min();

    void include(const IntegerBounds& other)
    {
        least = std::min(least, other.least);
        greatest = std::max(greatest, other.greatest);
    }
    /// Unsigned, so that it cannot overflow.
    std::uint64_t offsetOf(std::int64_t number) const
    {
        return static_cast<std::uint64_t>(number) - static_cast<std::uint64_t>(least);
    }
};

// Calls `visit` with each row of the range that is not NULL, and its integer.
template <typename Visit>
void forEachInteger(const ColumnView& column, RowRange range, const Visit& visit)
{
    const Column& stored = *column.values;
    const RowNumber* picks = column.rows ? column.rows->data() : nullptr;
    const bool hasNulls = stored.hasNulls();
    stored.visitIntegers([&](const auto integers) {
        for (std::size_t row = range.begin; row < range.end; ++row) {
            const RowNumber at = picks != nullptr ? picks[row] : static_cast<RowNumber>(row);
            if (at != noRow && !(hasNulls && stored.isNull(at)))
                visit(row, std::int64_t{integers[at]});
        }
    });
}

// Nothing unless the values are integers that lie close together, as most ids do.
std::optional<IntegerBounds> closeBoundsOf(const ColumnView& key, std::size_t rows, const Progress& progress)
{
    constexpr std::size_t mostCodesPerRow = 4;
    if (!key.values->holdsOnly(ValueKind::Integer))
        return std::nullopt;
    std::vector<IntegerBounds> ofRanges(rangeCount(rows));
    forEachRange(rows, progress, [&](RowRange range) {
        IntegerBounds bounds;
        forEachInteger(key, range, [&bounds](std::size_t /*row*/, std::int64_t number) {
            bounds.include({.least = number, .greatest = number});
        });
        ofRanges[range.number] = bounds;
    });
    IntegerBounds all;
    for (const IntegerBounds& bounds : ofRanges)
        all.include(bounds);
    const std::size_t mostCodes = std::min<std::size_t>(mostCodesPerRow * rows, std::numeric_limits<RowNumber>::max());
    if (all.least > all.greatest || all.offsetOf(all.greatest) >= mostCodes - 1)
        return std::nullopt;
    return all;
}

/// A number's code is its distance from the least.
class CloseIntegers final : public KeyCodes {
public:
    explicit CloseIntegers(IntegerBounds bounds) : m_bounds(bounds), m_greatestOffset(bounds.offsetOf(bounds.greatest))
    {
    }

    std::size_t limit() const override { return m_greatestOffset + 2; }
    RowNumber find(std::span<const ValueView> key) const override { return codeOf(key[0]); }

    RowNumbers findEach(const Columns& probe, std::size_t rows, const Progress& progress) const override
    {
        const ColumnView& key = probe[0];
        RowNumbers codes(rows, nullCode);
        forEachRange(rows, progress, [&](RowRange range) {
            if (key.values->holdsOnly(ValueKind::Integer)) {
                forEachInteger(key, range, [&](std::size_t row, std::int64_t number) { codes[row] = codeOf(number); });
                return;
            }
            for (std::size_t row = range.begin; row < range.end; ++row)
                codes[row] = codeOf(key[row]);
        });
        return codes;
    }

private:
    RowNumber codeOf(std::int64_t number) const
    {
        const std::uint64_t offset = m_bounds.offsetOf(number);
        return offset <= m_greatestOffset ? static_cast<RowNumber>(offset + 1) : noRow;
    }

    RowNumber codeOf(const ValueView& value) const
    {
        if (value.isNull())
            return nullCode;
        // An integer is its own hash, and so the hash of any float or decimal that equals it.
        const auto whole = static_cast<std::int64_t>(hashValue(value));
        return compareValues(value, ValueView::ofInteger(whole)) == 0 ? codeOf(whole) : noRow;
    }

    IntegerBounds m_bounds;
    std::uint64_t m_greatestOffset;
};

}  // namespace

std::unique_ptr<const KeyCodes> KeyCodes::of(const Columns& keys, std::size_t rows, const Progress& progress,
                                             RowNumbers& codes)
{
    if (const std::optional<RepeatedRows> repeated = repeatedRowsOf(keys, rows)) {
        std::unique_ptr<const KeyCodes> ofStored = of(repeated->stored, repeated->size, progress, codes);
        codes = repeated->spread(codes, rows, progress);
        return ofStored;
    }
    if (const auto bounds = keys.size() == 1 ? closeBoundsOf(keys[0], rows, progress) : std::nullopt) {
        auto integers = std::make_unique<const CloseIntegers>(*bounds);
        codes = integers->findEach(keys, rows, progress);
        return integers;
    }
    return std::make_unique<const HashedKeys>(keys, rows, progress, codes);
}

RowNumbers KeyCodes::findAll(const Columns& probe, std::size_t rows, const Progress& progress) const
{
    if (const std::optional<RepeatedRows> repeated = repeatedRowsOf(probe, rows))
        return repeated->spread(findEach(repeated->stored, repeated->size, progress), rows, progress);
    return findEach(probe, rows, progress);
}

}  // namespace joinlens
