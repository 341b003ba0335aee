#pragma once

#include "model/kylin/audit.h"
#include "model/kylin/report.h"

namespace joinlens::kylin {

/// Audits every match of the query, and gives its nearest misses their audits, rewrites and advice.
/// Returns a warning for each of the first matches that would give other results, and a notice of the usual remedy if
/// no model answers without it. Throws `Interrupted`.
Diagnostics auditQuery(QueryPart& part, const BoundScript& script, const BoundStatement& statement, Auditor& auditor,
                       std::size_t mostMisses);

/// Turns the warning about a LEFT JOIN that acts as INNER into a notice, where that is the remedy for a LEFT model.
void excuseRemedies(const QueryPart& part, const BoundQuery& query, Diagnostics& findings);

}  // namespace joinlens::kylin
