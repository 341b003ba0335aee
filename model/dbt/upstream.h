#pragma once

#include "model/dbt/project.h"
#include "model/dbt/uses.h"
#include "model/import/data_table.h"
#include "model/query/bound_script.h"

#include <mutex>

namespace joinlens::dbt {

/// Attached to the table of a model that no warehouse holds.
struct Ephemeral {
    std::string sql;
};

/// Tables, and the data that their `dataSource` points into.
struct Tables {
    std::vector<Table> definitions;
    DataTables data;
};

/// What one script of a project can read.
struct Scope {
    Tables tables;
    /// Why some of it has no rows. Then none of it has, since a table without data must not pass for an empty one.
    std::string whyNoRows;
};

struct SeedNotice {
    std::string path;
    std::string message;
};

/// A project's nodes as tables, as dbt would build them. A model's table has the columns of its query and the keys of
/// its tests, so that a model which reads it is bound alone. Its rows are worked out when they are first read.
/// Several threads may ask at once, but only one may use the data. All of it may throw `Interrupted`.
class Upstream {
public:
    /// `given` has the user's own data and schemas, which stand in for sources, seeds and snapshots of their names.
    Upstream(SharedProject project, Dialect dialect, Tables given, std::size_t maxRows);

    const Project& project() const { return *m_project; }
    Dialect dialect() const { return m_dialect; }

    /// `model` is the one whose SQL it is for, if any.
    Scope scopeOf(const std::vector<Use>& uses, std::optional<NodeId> model, const Progress& progress);
    /// Spares binding the model once more for those that read it. The script must be its own SQL, in that scope.
    void learn(NodeId model, const Scope& scope, const BoundScript& script);
    /// On the seeds that their rows come from. They must have been in a scope.
    std::vector<SeedNotice> seedNotices(const std::vector<Use>& uses) const;
    /// False once a seed that was read has changed.
    bool isCurrent() const;

private:
    struct NodeTable {
        Table definition;
        std::shared_ptr<DataTable> rows = {};
        std::string whyNoRows = {};
        std::vector<SeedNotice> notices = {};
    };

    void describeAll(const std::vector<Use>& uses, const Progress& progress);
    NodeTable describe(NodeId id, const Progress& progress);
    Scope scopeOfDescribed(const std::vector<Use>& uses, std::optional<NodeId> model) const;
    NodeTable modelTable(NodeId id, const Scope& scope, const BoundScript& script) const;
    NodeTable seedTable(NodeId id, const Progress& progress);
    const Table* standInFor(NodeId id) const;
    std::optional<NodeId> builderOf(NodeId source) const;

    SharedProject m_project;
    const Manifest& m_manifest;
    Dialect m_dialect;
    Tables m_given;
    std::size_t m_maxRows;

    mutable std::mutex m_mutex;  // Guards the rest.
    IdVector<NodeId, std::optional<NodeTable>> m_tables;
    std::map<std::string, std::string> m_seedStamps;
};

}  // namespace joinlens::dbt
