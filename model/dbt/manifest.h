#pragma once

#include "model/base/ids.h"
#include "model/dbt/templates.h"
#include "model/dialects/dialect.h"
#include "model/import/import_options.h"

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace joinlens::dbt {

enum class NodeId : int {};
enum class NodeKind { Model, Seed, Snapshot, Source };

/// What the manifest has of a node's SQL.
enum class Code { Compiled, Raw, None };

struct Relationship {
    std::vector<std::string> columns;
    NodeId parent{};
    std::vector<std::string> parentColumns;
};

/// What tests and constraints hold to be so in every row.
struct Keys {
    std::vector<std::vector<std::string>> unique;
    std::vector<std::string> notNull;
    std::vector<Relationship> relationships;
};

/// Something that a model can read.
struct Node {
    NodeKind kind = NodeKind::Model;
    std::string id;  // dbt's own, such as "model.shop.orders".
    std::string package;
    std::string name;
    std::string sourceName;
    std::string version;
    bool isLatest = true;
    /// Its name, with a source's name, a version or a package if it takes that to tell it from the others.
    std::string label;

    std::string identifier;  // Its table's own name.
    std::string relation;    // As compiled SQL names its table.
    std::string file;        // Within its package.

    bool incremental = false;
    Code code = Code::None;
    /// Without the ephemeral models that dbt has pasted into it, which it reads as tables instead.
    std::string sql;
    std::string standaloneSql;  // Of an ephemeral model: a query for its rows that reads only tables which exist.
    std::string rawCode;
    ImportOptions seedOptions;

    Keys keys;
    std::vector<NodeId> parents;
    int depth = 0;  // More than that of any parent.
};

struct Manifest {
    Dialect dialect = {};
    std::string dialectDoubt;  // Empty unless the dialect is a guess.
    std::string rootPackage;   // Empty if the manifest does not tell.
    IdVector<NodeId, Node> nodes;
    std::multimap<std::string, NodeId> byName;  // By names and identifiers, in lower case.
    std::set<std::string> files;                // Of all that it lists, also what is disabled.

    const Node& operator[](NodeId id) const { return nodes[id]; }
    /// In the order of their labels.
    std::vector<NodeId> models() const;
    /// Those with that name or identifier, in any case.
    std::vector<NodeId> named(std::string_view name) const;
    /// What the call means. Of several that fit, one of the `preferred` comes first, and then the root package's.
    std::optional<NodeId> resolve(const Mention& mention, const std::vector<NodeId>& preferred) const;
    /// By its label, its id, or its name with or without its package.
    std::optional<NodeId> findModel(std::string_view name) const;
};

/// Any version. Throws `FileError` with the place and the cause.
Manifest readManifest(std::string_view text, const std::string& path);

}  // namespace joinlens::dbt
