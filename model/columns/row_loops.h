#pragma once

// Loops over many rows, on all cores. A test must be safe to call from several threads.

#include "model/base/parallel.h"
#include "model/columns/columns.h"

#include <numeric>
#include <vector>

namespace joinlens {

template <typename Test>
std::size_t countRows(std::size_t rows, const Progress& progress, const Test& test)
{
    std::vector<std::size_t> counts(rangeCount(rows));
    forEachRange(rows, progress, [&](RowRange range) {
        std::size_t count = 0;
        for (std::size_t row = range.begin; row < range.end; ++row)
            count += test(static_cast<RowNumber>(row)) ? 1 : 0;
        counts[range.number] = count;
    });
    return std::accumulate(counts.begin(), counts.end(), std::size_t{0});
}

/// In their order.
template <typename Test>
RowNumbers rowsWhere(std::size_t rows, const Progress& progress, const Test& test)
{
    std::vector<RowNumbers> ofRanges(rangeCount(rows));
    forEachRange(rows, progress, [&](RowRange range) {
        // Each row is written, and kept only if it passes: a branch would often be guessed wrong.
        RowNumbers passing(range.end - range.begin);
        std::size_t count = 0;
        for (std::size_t row = range.begin; row < range.end; ++row) {
            passing[count] = static_cast<RowNumber>(row);
            count += test(static_cast<RowNumber>(row)) ? 1 : 0;
        }
        passing.resize(count);
        passing.shrink_to_fit();
        ofRanges[range.number] = std::move(passing);
    });
    std::size_t count = 0;
    for (const RowNumbers& passing : ofRanges)
        count += passing.size();
    RowNumbers all;
    all.reserve(count);
    for (const RowNumbers& passing : ofRanges)
        all.insert(all.end(), passing.begin(), passing.end());
    return all;
}

}  // namespace joinlens
