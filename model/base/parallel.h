#pragma once

#include "model/base/progress.h"

#include <cstddef>
#include <functional>

namespace joinlens {

/// Calls `work` with each number below `count`, on this thread and on any cores that are free, and waits for all.
/// The others share this thread's memory budget. `work` may check `progress`, but not report to it. Calls may nest.
/// If parts throw, the exception is that of the first of them, so an error does not depend on timing.
void forEachPart(std::size_t count, const Progress& progress, const std::function<void(std::size_t part)>& work);

std::size_t coreCount();

/// Neighbouring rows, which one thread handles at a time.
struct RowRange {
    std::size_t number = 0;
    std::size_t begin = 0;
    std::size_t end = 0;
};

/// The ranges do not depend on the number of cores, so neither does what is put together from them.
std::size_t rangeCount(std::size_t rows);
RowRange rangeAt(std::size_t number, std::size_t rows);
/// `forEachPart` over the ranges of this many rows.
void forEachRange(std::size_t rows, const Progress& progress, const std::function<void(RowRange)>& work);

}  // namespace joinlens
