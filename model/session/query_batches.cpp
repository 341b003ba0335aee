#include "model/session/query_batches.h"

#include "model/base/parallel.h"
#include "model/types/temporal.h"

#include <algorithm>

namespace joinlens {

void forEachBatch(std::size_t queries, const Job& job, const std::function<void(const QueryBatch&)>& work)
{
    constexpr std::size_t batchSize = 64;
    if (queries <= batchSize) {
        work({.begin = 0, .end = queries, .interpreter = job.interpreter});
        return;
    }
    const Micros instant = currentInstant();
    forEachPart((queries + batchSize - 1) / batchSize, job.progress, [&](std::size_t part) {
        Interpreter interpreter(job.progress);
        setClock(instant);
        work({.begin = part * batchSize, .end = std::min(queries, (part + 1) * batchSize), .interpreter = interpreter});
    });
}

}  // namespace joinlens
