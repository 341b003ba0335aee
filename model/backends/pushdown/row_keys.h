// An engine's rows have no numbers, so they are known by their values.

#pragma once

#include "model/backends/pushdown/step_rows.h"

#include <map>
#include <set>
#include <string>
#include <vector>

namespace joinlens::pushdown {

/// The handle of a row before any grouping: the values by which the engine finds it again.
struct RowKey {
    std::map<ColumnRef, Value> values = {};
    std::set<RelationId> padded = {};
};

/// The handle of a row of a block's result, or of a table.
struct RowValues {
    Row values;
};

/// The columns by which people know a relation's rows: its name, if it has one, and then its likely key.
struct LabelColumns {
    std::optional<int> name = {};
    std::vector<int> key = {};
    bool isDeclared = false;

    std::vector<int> all() const;
};

LabelColumns labelColumnsOf(const Relation& relation);
/// Adds those of each relation at the step.
void wantLabels(const BoundQuery& query, Step step, Wanted& wanted);

/// Selects the columns that some rows have of some relations, and reads them back.
class KeyReader {
public:
    KeyReader(const Inquiry& inquiry, const std::vector<RelationId>& relations, const Rows& rows);

    const std::vector<ColumnRef>& columns() const { return m_columns; }
    /// Those, and then a mark for each relation.
    const Items& items() const { return m_items; }
    RowKey read(Fields& fields) const;

private:
    std::vector<RelationId> m_relations;
    std::vector<ColumnRef> m_columns;
    Items m_items;
};

/// The rows at the step with that key.
Rows rowsWithKey(const Inquiry& inquiry, Step step, const RowKey& key, Wanted wanted);

}  // namespace joinlens::pushdown
