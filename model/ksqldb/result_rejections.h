// Why ksqlDB would refuse what follows a query's joins. Both throw `SqlError` for the first reason.

#pragma once

#include "model/ksqldb/plan.h"

namespace joinlens::ksqldb {

/// Its filters, grouping and SELECT list.
void checkResult(const BoundStatement& statement, const Catalog& catalog, const Plan& plan);
/// The stream or table that a persistent query writes.
void checkSink(const BoundStatement& statement, const Catalog& catalog, const Plan& plan);

}  // namespace joinlens::ksqldb
