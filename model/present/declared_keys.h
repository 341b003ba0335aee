// What the declarations say about a query's joins, whatever the rows are.

#pragma once

#include "model/present/tree.h"

#include <optional>
#include <string>
#include <vector>

namespace joinlens {

/// How many rows of one input a row of the other can match.
enum class Partners {
    One,      // At most, because of a key.
    Several,  // No key rules that out.
    Unknown,  // Some table there declares no key at all.
};

struct DeclaredCardinality {
    Partners first = Partners::Unknown;
    Partners second = Partners::Unknown;
    bool byForeignKey = false;

    bool isKnown() const { return first != Partners::Unknown || second != Partners::Unknown; }
    /// "N:1", "?:1"
    std::string text() const;
};

constexpr std::string_view cardinalityCaption =
    "By declared keys: 1 is one partner at most, N and M may be several, ? has no key";

/// A column that a term allows only one value, once `other` has one.
struct FixedColumn {
    ColumnRef column;
    ExprId other{};
};

/// None unless the term is an equality that tells the column's values apart just as a key does.
std::vector<FixedColumn> columnsFixedBy(const BoundQuery& query, ExprId term);
/// Among the rows that have given values, none of them NULL, in those columns.
Partners partnersIn(const QueryReport& report, Source source, const std::vector<ColumnRef>& fixed);
/// Whether the pairs of columns, each in either order, include all of some foreign key.
bool followsForeignKey(const QueryReport& report, const std::vector<std::pair<ColumnRef, ColumnRef>>& equated);
DeclaredCardinality declaredCardinality(const QueryReport& report, JoinId id);

/// "key: id", "unique: email"
std::vector<std::string> keyLines(const QueryReport& report, RelationId relation);
/// Gives the tables their keys, and the joins their cardinality.
void addDeclaredKeys(const QueryReport& report, Tree& tree);

}  // namespace joinlens
