#pragma once

#include <cstddef>

namespace joinlens {

constexpr int maxNesting = 1000;
constexpr std::size_t maxScriptBytes = std::size_t{16} << 20U;
constexpr std::size_t defaultMaxRows = 10'000'000;
/// Row numbers are 32 bits wide.
constexpr std::size_t highestMaxRows = 2'000'000'000;
/// Every thread that walks a query needs room for `maxNesting` levels of recursion.
constexpr unsigned analysisStackBytes = 256U << 20U;

}  // namespace joinlens
