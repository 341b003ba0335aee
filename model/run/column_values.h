#pragma once

#include "model/run/grid.h"

#include <cstdint>
#include <vector>

namespace joinlens {

/// A hash of each value of a column, in the order of the rows. Values that compare as equal have the same.
using ColumnHashes = std::vector<std::uint64_t>;
constexpr std::uint64_t nullHash = 0;

/// For each column of the grid. Text that spells a number stands for that number in the columns that are marked.
std::vector<ColumnHashes> hashColumns(const Grid& grid, const Progress& progress,
                                      const std::vector<bool>& asNumbers = {});

struct ColumnProfile {
    Count nulls = 0;
    Count distinct = 0;  // Apart from NULL.
};

std::vector<ColumnProfile> profileOf(const Grid& grid, const Progress& progress);

}  // namespace joinlens
