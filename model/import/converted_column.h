#pragma once

#include "model/import/spelling.h"

namespace joinlens {

/// A written column as one type, and what that did to its cells.
struct ConvertedColumn {
    SqlType type;
    Spelling spelling;
    ColumnView values = {};                       // Shared with the written column if no cell changes.
    std::optional<std::size_t> unfitRow = {};     // If a cell does not fit the type, there are no values.
    std::optional<std::size_t> markerRow = {};    // The first in which N/A or the like became NULL.
    std::optional<std::size_t> changedRow = {};   // The first whose value is not what SQL would make of its text.
    std::optional<std::size_t> fractionRow = {};  // The first that keeps a fraction in a column of whole numbers.
    bool mayMergeCells = false;
};

ConvertedColumn convertColumn(const WrittenColumn& written, const SqlType& type, const Spelling& spelling,
                              bool emptyIsNull, const Progress& progress);

/// Two rows whose cells differ, and whose values do not.
std::optional<std::pair<std::size_t, std::size_t>>
mergedCells(const WrittenColumn& written, const ConvertedColumn& converted, const Progress& progress);

}  // namespace joinlens
