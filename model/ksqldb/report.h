// ksqlDB's parts of a report.

#pragma once

#include "model/findings/finding.h"
#include "model/ksqldb/differences.h"

#include <memory>
#include <vector>

namespace joinlens::ksqldb {

struct ScriptPart {
    std::shared_ptr<const EventFile> eventFile;
    std::shared_ptr<const Replay> replay = {};  // Null until the script is run.
};

/// Of a statement that ksqlDB can plan.
struct QueryPart {
    std::shared_ptr<const BoundScript> script;
    const BoundStatement* statement = nullptr;
    Plan plan;
    std::shared_ptr<const QueryReplay> replay = {};               // Null unless ksqlDB accepts it.
    std::shared_ptr<const std::vector<ComparedRow>> beside = {};  // Null unless it also ran as plain SQL.

    const BoundQuery& query() const { return *statement->query; }
    /// Null for a join that is not the plan's.
    const JoinStep* stepOf(JoinId join) const;
};

/// How each join keys its records, for the key tables.
std::vector<RecordKeying> keyingOf(const QueryPart& part);
/// Those of its diagnostics that have a title or a topic.
const std::vector<FindingKind>& findingKinds();

}  // namespace joinlens::ksqldb
