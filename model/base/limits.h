#pragma once

#include <cstddef>

namespace joinlens {

constexpr int maxNesting = 1000;
constexpr std::size_t maxScriptBytes = std::size_t{16} << 20U;

/// Every thread that walks a query needs room for `maxNesting` levels of recursion.
constexpr unsigned analysisStackBytes = 256U << 20U;

}  // namespace joinlens
