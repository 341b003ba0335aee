#pragma once

#include "model/session/stages.h"

#include <functional>

namespace joinlens {

/// Some neighbouring queries of a script, by their numbers, and the interpreter that is theirs.
struct QueryBatch {
    std::size_t begin = 0;
    std::size_t end = 0;
    Interpreter& interpreter;
};

/// Shares the queries of a long workload among the cores. A few queries are one batch, on this thread.
void forEachBatch(std::size_t queries, const Job& job, const std::function<void(const QueryBatch&)>& work);

}  // namespace joinlens
