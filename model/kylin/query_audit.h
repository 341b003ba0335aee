#pragma once

#include "model/kylin/audit.h"
#include "model/kylin/report.h"

namespace joinlens::kylin {

/// Audits every match of the query, and gives its nearest misses their audits, rewrites and advice.
/// Returns a warning for each of the first matches that would give other results. Throws `Interrupted`.
Diagnostics auditQuery(QueryPart& part, const BoundScript& script, const BoundStatement& statement, Auditor& auditor,
                       std::size_t mostMisses);

}  // namespace joinlens::kylin
