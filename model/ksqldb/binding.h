#pragma once

#include "model/query/engine_rules.h"

#include <string>
#include <vector>

namespace joinlens::ksqldb {

const EngineRules& engineRules();

/// ROWKEY, or ROWKEY_n with the smallest n that no column of the sources uses.
std::string syntheticKeyName(const BoundQuery& query, const std::vector<RelationId>& sources);
/// The table's name and columns as ksqlDB would hold them, had they been typed without quotes.
void upperCaseNames(Table& table);

}  // namespace joinlens::ksqldb
