// What ksqlDB's own clauses say of a table, a join or a SELECT.

#pragma once

#include "model/query/bound_query.h"

#include <optional>
#include <string>
#include <vector>

namespace joinlens::ksqldb {

struct SourceClauses {
    syntax::PropertyList written;
    /// With the defaults, and what a sink takes from its first source. FORMAT is spelled out as the two that it sets.
    Properties properties;
    bool readOnly = false;
};

/// The structs that a SELECT list expands with `->*`, as far as their fields are inferred.
struct OpenStructs {
    std::vector<ExprId> structs;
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

const SourceClauses& clausesOf(const Table& source);
const Properties& propertiesOf(const Table& source);
/// Empty if it is not set.
std::string propertyOf(const Table& source, const std::string& name);
std::string topicOf(const Table& source);
/// Nothing unless the script says how many there are.
std::optional<std::int64_t> partitionsOf(const Table& source);
bool isWindowed(const Table& source);
/// Of a windowed source that is no session, in milliseconds.
std::optional<std::int64_t> windowSizeOf(const Table& source);
/// The name in the TIMESTAMP property, as a column would have it. Empty if there is none.
std::string timestampName(const Table& source);
/// The column that has that name, unless it is a pseudo-column.
std::optional<int> timestampColumn(const Table& source);
std::vector<int> valueColumnsOf(const Table& source);
bool isPseudoColumn(std::string_view name);
/// WINDOWSTART or WINDOWEND, in a query that has WINDOW.
bool isWindowBound(const Expr& expr);

/// Of WITHIN; null if there is none. `before` and `after` are as ksqlDB applies them.
const JoinWindow* windowOf(const Join& join);
const SelectClauses& clausesOf(const Block& block);

}  // namespace joinlens::ksqldb
