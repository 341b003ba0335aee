#pragma once

#include "model/ksqldb/plan.h"

namespace joinlens::ksqldb {

/// The first reason for which ksqlDB would refuse the statement, or else any hints about its key.
Diagnostics checkStatement(const BoundStatement& statement, const Catalog& catalog, const Plan& plan);

}  // namespace joinlens::ksqldb
