#pragma once

#include "model/query/bound_query.h"

/// How Apache Kylin 5 matches a query's joins to a model. All names are in upper case, as in Kylin.
namespace joinlens::kylin {

struct GraphTable {
    std::string identity;  // DATABASE.TABLE
    std::string alias;
    bool lookup = true;        // In a model.
    RelationId relation = {};  // In a query.
};

struct GraphJoin {
    int parent = 0;
    int child = 0;
    JoinKind kind = JoinKind::Inner;  // Inner or Left.
    std::vector<std::string> parentColumns = {};
    std::vector<std::string> childColumns = {};
    std::string nonEqui = {};          // The rest of the condition, as `canonicalText` gives it.
    std::string nonEquiSql = {};       // The same as SQL, with the graph's aliases.
    bool toMany = false;               // In a model: a parent row is declared to have many children.
    JoinId join = {};                  // The rest are of a query.
    std::vector<ExprId> filters = {};  // Terms of an INNER join that Kylin takes for filters.
    bool byExpression = false;         // A key is a computed column's expression, not its name.
};

/// A tree of tables, rooted at the first.
struct JoinGraph {
    std::vector<GraphTable> tables;
    std::vector<GraphJoin> joins;
};

/// Attached to a table that Kylin loads in increments.
struct LoadedIncrementally {};

struct ComputedColumn {
    int table = 0;
    std::string name;
    std::string type;
    std::string sql;
    std::string canonical;  // Empty if the SQL cannot be read.
};

struct Model {
    std::string name;
    std::string path;
    JoinGraph graph;
    std::string filter = {};  // SQL that restricts the rows which the model holds.
    std::vector<ComputedColumn> computed = {};
    std::string source = {};                  // The file or folder that was loaded.
    std::optional<std::size_t> written = {};  // Instead, which of the document's own models it is.
};

/// Its joins, each after that of its parent.
std::vector<int> joinsInOrder(const JoinGraph& graph);
/// The table's own name, unless it is used twice.
std::string nameOf(const JoinGraph& graph, int table);
/// "S, B"
std::string aliasesOf(const JoinGraph& graph);
/// "SALES LEFT BUYER"
std::string describeJoin(const JoinGraph& graph, const GraphJoin& join);
/// "SALES.BUYER_ID = BUYER.ID"
std::string keysOf(const JoinGraph& graph, const GraphJoin& join);

/// A non-equi condition. A leaf is a column as `TABLE.COLUMN`, or a literal.
struct Condition {
    std::string op;
    std::vector<Condition> operands = {};
};

/// The same for conditions that differ only by NOT, the sides of a comparison and the order of terms.
std::string canonicalText(const Condition& condition, bool negated = false);

/// Aliases do not show in it, and a subquery's columns stand for what they select.
Condition conditionOf(const BoundQuery& query, ExprId id);
/// The stored column that the expression is, through subqueries that merge into the context.
std::optional<ColumnRef> tableColumn(const BoundQuery& query, ExprId id);

std::string identityOf(std::string_view database, std::string_view table);

struct Settings {
    bool optimization = false;
    bool partialInner = false;
    bool partialNonEqui = false;
    bool nonEquiModels = false;

    /// By its full name; null if there is no such setting.
    bool* find(std::string_view name);
    bool operator==(const Settings&) const = default;
};

struct Setting {
    std::string_view name;
    std::string_view title;
    bool Settings::*flag;
};

constexpr std::array<Setting, 4> allSettings{{
    {"kylin.query.join-match-optimization-enabled", "Join match optimization", &Settings::optimization},
    {"kylin.query.match-partial-inner-join-model", "Partial match of INNER joins", &Settings::partialInner},
    {"kylin.query.match-partial-non-equi-join-model", "Partial match of non-equi joins", &Settings::partialNonEqui},
    {"kylin.query.non-equi-join-model-enabled", "Non-equi join models", &Settings::nonEquiModels},
}};

}  // namespace joinlens::kylin
