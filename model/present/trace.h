#pragma once

#include "model/present/grid.h"

namespace joinlens {

struct TraceLine {
    enum class Kind { Heading, Fact, Kept, Dropped };
    Kind kind = Kind::Fact;
    std::string text;
    SourceRange range = {};
    std::string values = {};
};

/// The source rows that made a row, and where it ends up, how many times, or what drops it. Throws `Interrupted`.
std::vector<TraceLine> traceRow(const QueryReport& query, RowAt row, const Progress& progress);
/// The same for a row of a stored table, through each mention of that table.
std::vector<TraceLine> traceTableRow(const QueryReport& report, TableId table, std::size_t row,
                                     const Progress& progress);

}  // namespace joinlens
