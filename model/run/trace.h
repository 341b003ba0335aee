#pragma once

#include "model/run/keys.h"

#include <optional>
#include <vector>

namespace joinlens {

enum class Truth { True, False, Unknown };

inline std::string_view truthName(Truth truth)
{
    if (truth == Truth::Unknown)
        return "UNKNOWN";
    return truth == Truth::True ? "TRUE" : "FALSE";
}

/// The value of a column, or of something that was computed, in one row.
struct Reading {
    ExprId of{};
    Value value;
};

/// The rows of one table that went into the traced row. None, if it is padded there.
struct TraceOrigin {
    struct Example {
        std::optional<Count> position;  // Rows in an engine have none.
        Row values = {};
    };

    RelationId relation{};
    Count rows = 0;
    std::vector<Example> examples = {};
};

/// A join that gives one row several partners.
struct TraceRepeat {
    JoinId join{};
    Side side{};
    std::string label;
    Count partners = 0;
    std::vector<TraceOrigin> firstPartners = {};  // The first two.
};

/// What one step does to the copies of the traced row that reach it.
struct TraceMove {
    Passage passage;
    Count arriving = 0;
    Count lost = 0;
    Count leaving = 0;
    std::vector<Reading> readings = {};     // What its tests read in one of them: one that fails, if any does.
    std::optional<MissCause> miss = {};     // At a join, if a copy has no partner.
    std::vector<Reading> nearest = {};      // The same of the row that it nearly matches.
    std::optional<ExprId> failedTerm = {};  // At a filter.
    Truth failure = Truth::False;
};

struct TracePath {
    Step start;
    std::vector<TraceMove> moves = {};
    Count resultRows = 0;
    std::vector<Count> firstResults = {};  // Their positions, if they are known.
    /// The step past which its copies cannot be told from other rows, so that `resultRows` is not known.
    std::optional<Step> lostSightAt = {};
};

struct Trace {
    std::vector<TraceOrigin> origins;
    std::vector<TraceRepeat> repeats;  // On its way here, and on from here.
    /// One for each mention of a stored table, and none for a row of the result.
    std::vector<TracePath> paths;
};

}  // namespace joinlens
