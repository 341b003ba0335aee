// What the engines have attached to a report.

#pragma once

#include "model/ksqldb/report.h"
#include "model/kylin/workload.h"
#include "model/session/report.h"

#include <optional>

namespace joinlens {

// Null if there is none.
inline const ksqldb::QueryPart* ksqldbPart(const QueryReport& query)
{
    return query.engineParts.find<ksqldb::QueryPart>();
}

inline const kylin::QueryPart* kylinPart(const QueryReport& query)
{
    return query.engineParts.find<kylin::QueryPart>();
}

/// Null unless ksqlDB accepts the query, and it was replayed.
const ksqldb::QueryPart* replayedPart(const QueryReport& query);
/// Null in another dialect.
const ksqldb::ScriptPart* ksqldbPart(const Report& report);
const kylin::ScriptPart& kylinPart(const Report& report);
/// Nothing unless there are several queries, and a model.
std::optional<kylin::Workload> workloadOf(const Report& report);

/// Whether ksqlDB would refuse the statement for this error, as against JoinLens being unable to read or run it.
bool isKsqldbRejection(const QueryReport& query, const Diagnostic& error);

}  // namespace joinlens
