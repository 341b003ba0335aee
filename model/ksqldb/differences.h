#pragma once

#include "model/ksqldb/replay.h"
#include "model/run/run.h"

namespace joinlens::ksqldb {

/// Why a joined row is in only one of the two answers.
enum class Difference {
    None,
    EarlyUnmatched,
    TableRowTooLate,
    StillPending,
    TableRowChanged,
    PartnerTooLate,
    RecordKey,
    Other,
};

struct ComparedRow {
    Parts parts;
    bool inSql = false;
    bool inKsqldb = false;
    Difference difference = Difference::None;
};

/// The rows after the joins and WHERE, by the records that they are made of. Nothing if SQL did not get that far.
/// The run must be the memory backend's, on the sources' final contents.
std::optional<std::vector<ComparedRow>> compareWithSql(const BoundQuery& query, const Catalog& catalog,
                                                       const Plan& plan, const Replay& whole, const QueryReplay& replay,
                                                       const Run& run);

/// "early unmatched row"
std::string_view differenceName(Difference difference);
std::string_view differenceCause(Difference difference);

}  // namespace joinlens::ksqldb
