// What ksqlDB's own clauses say of a table, a join or a SELECT.

#pragma once

#include "model/query/bound_query.h"

#include <optional>
#include <string>
#include <vector>

namespace joinlens::ksqldb {

struct SourceClauses {
    Properties properties;
};

struct SelectClauses {
    std::vector<ExprId> partitionBy;
    std::optional<GroupWindow> timeWindow;
    Emit emits = Emit::None;
};

inline bool isStream(const Table& source)
{
    return source.appendOnly;
}

const Properties& propertiesOf(const Table& source);
/// Empty if it is not set.
std::string propertyOf(const Table& source, const std::string& name);
bool isWindowed(const Table& source);
/// Of WITHIN; null if there is none. `before` and `after` are as ksqlDB applies them.
const JoinWindow* windowOf(const Join& join);
const SelectClauses& clausesOf(const Block& block);

}  // namespace joinlens::ksqldb
