// The rows in the middle of a query, as SQL.

#pragma once

#include "model/backends/pushdown/inquiry.h"
#include "model/backends/pushdown/passages.h"

#include <optional>
#include <set>
#include <string>
#include <vector>

namespace joinlens::pushdown {

/// Columns of a route's innermost relation that are brought out through the subqueries around it.
struct Carried {
    Origins origins;
    bool numbersRows = false;
    std::vector<int> columns = {};

    /// NULL where the row has no row of that relation.
    std::string mark() const { return nameOf("has"); }
    std::string number() const { return nameOf("row"); }
    std::string valueOf(int column) const { return nameOf("value" + std::to_string(column)); }

private:
    std::string nameOf(std::string name) const;
};

/// What is wanted of some rows, beside the columns that the query's joins and filters read.
struct Wanted {
    std::set<ColumnRef> columns = {};
    std::vector<Carried> carried = {};
    std::set<Source> numbered = {};  // Their rows get the column `numberOf`.
    /// If the rows would be too many, those of a table that agree in all that is read are one, with a weight.
    bool mayBeWeighted = false;
    /// Other rows for one table or join.
    std::optional<std::pair<Source, Rows>> replaced = {};

    void read(const BoundQuery& query, ExprId id);
};

Wanted allColumnsAt(const BoundQuery& query, Step step);

/// At a table, a join or a stage of WHERE. Throws `SqlError` if they cannot be had from the engine.
Rows rowsAt(const Inquiry& inquiry, Step step, const Wanted& wanted = {});
/// Whether `rowsAt` takes such a step.
bool isBeforeGrouping(const BoundQuery& query, Step step);
/// The relations whose columns the rows have.
std::vector<RelationId> relationsAt(const BoundQuery& query, Step step);

/// The column that is NULL where an outer join has padded the relation.
std::string markOf(RelationId relation);
/// A test that the row is not padded there.
std::string presenceOf(const BoundQuery& query, Source source);
std::string numberOf(Source source);
/// An expression over the outermost relation of a route, as it would be over that of another level.
Naming namingAt(const Inquiry& inquiry, const Origins& origins, std::size_t level);

}  // namespace joinlens::pushdown
