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
    std::string nonEqui = {};  // The rest of the condition, as `canonicalText` gives it.
    JoinId join = {};          // In a query.
};

/// A tree of tables, rooted at the first.
struct JoinGraph {
    std::vector<GraphTable> tables;
    std::vector<GraphJoin> joins;
};

struct Model {
    std::string name;
    std::string path;
    JoinGraph graph;
    bool hasComputedKeys = false;
    std::string source = {};  // The file or folder that was loaded.
};

/// A non-equi condition. A leaf is a column as `TABLE.COLUMN`, or a literal.
struct Condition {
    std::string op;
    std::vector<Condition> operands = {};
};

/// The same for conditions that differ only by NOT, the sides of a comparison and the order of terms.
std::string canonicalText(const Condition& condition, bool negated = false);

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

constexpr std::string_view optimizationSetting = "kylin.query.join-match-optimization-enabled";

}  // namespace joinlens::kylin
