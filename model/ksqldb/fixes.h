#pragma once

#include "model/ksqldb/plan.h"

namespace joinlens::ksqldb {

// Fixes for rejections. Each gives none where the right edit is not clear.

std::vector<Fix> swapSides(const BoundQuery& query, const Join& join);
/// For a RIGHT or FULL join that must be INNER or LEFT.
std::vector<Fix> dropRightOuter(const Join& join);
std::vector<Fix> castKey(const BoundQuery& query, const JoinStep& step, const JoinKey& key, const std::string& leftType,
                         const std::string& rightType);
std::vector<Fix> copyIntoValue(const BoundQuery& query, const OutputColumn& column);

/// Stores the source again with so many partitions, before the statement, and joins that.
Fix repartitionedCopy(const BoundStatement& statement, const Catalog& catalog, RelationId source,
                      std::int64_t partitions);

/// A name for the synthetic key: that of the joined column, if it is free.
std::string keyAlias(const BoundQuery& query, const Plan& plan);
/// What is worth saying about a statement that has no rejection with a code of its own.
Diagnostics hintsFor(const BoundQuery& query, const Plan& plan);

}  // namespace joinlens::ksqldb
