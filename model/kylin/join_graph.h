#pragma once

#include "model/kylin/settings.h"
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
    std::string nonEqui = {};          // The rest of the condition, as `conditionSignature` gives it.
    std::string nonEquiSql = {};       // The same as SQL, with the graph's aliases.
    bool toMany = false;               // In a model: a parent row is declared to have many children.
    bool normalized = false;           // In a model: the child is joined only for a query that joins it.
    bool assumedKeys = false;          // It is shorthand, so its keys stand for any.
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
    std::string outOfService = {};            // "offline" or "broken", if it answers no query.
};

/// Its joins, each after that of its parent.
std::vector<int> joinsInOrder(const JoinGraph& graph);
/// The table's own name, unless it is used twice.
std::string nameOf(const JoinGraph& graph, int table);
/// Whether that join, or one above it, is normalized.
bool isNormalized(const JoinGraph& graph, int join);
/// "S, B"
std::string aliasesOf(const JoinGraph& graph);
/// "SALES LEFT BUYER"
std::string describeJoin(const JoinGraph& graph, const GraphJoin& join);
/// "SALES.BUYER_ID = BUYER.ID"
std::string keysOf(const JoinGraph& graph, const GraphJoin& join);

std::string identityOf(std::string_view database, std::string_view table);

}  // namespace joinlens::kylin
