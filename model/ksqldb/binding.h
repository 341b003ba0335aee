#pragma once

#include "model/ksqldb/events.h"
#include "model/query/engine_rules.h"

#include <memory>
#include <string>
#include <vector>

namespace joinlens::ksqldb {

/// The records, of the file if there is one and of the script's comments, supply columns that nothing declares.
std::shared_ptr<const EngineRules> engineRules(std::string_view script, const EventFile* file);

/// ROWKEY, or ROWKEY_n with the smallest n that no column of the sources uses.
std::string syntheticKeyName(const BoundQuery& query, const std::vector<RelationId>& sources);
/// The table's name and columns as ksqlDB would hold them, had they been typed without quotes.
void upperCaseNames(Table& table);

}  // namespace joinlens::ksqldb
