#pragma once

#include "model/session/report.h"

#include <string>
#include <vector>

namespace joinlens {

struct TraceLine {
    enum class Kind { Heading, Fact, Kept, Dropped };

    Kind kind = Kind::Fact;
    std::string text;
    SourceRange range = {};
    std::string values = {};
};

/// The source rows that made a row, and where it ends up, how many times, or what drops it.
/// It asks the query's run, and throws what that does.
std::vector<TraceLine> traceRow(const QueryReport& query, const RowRef& row, const Progress& progress);

}  // namespace joinlens
