#pragma once

#include "model/run/grid.h"

#include <array>
#include <optional>
#include <string>
#include <vector>

namespace joinlens {

struct ColumnChange {
    std::string name;
    std::optional<Count> rows = {};  // Known only if there is a key.
};

/// Where the rows of two queries first go different ways.
struct Parting {
    std::array<std::optional<Step>, 2> steps;  // One is missing if only the other query has such a step.
    std::string words;                         // Sentences.
};

/// How the results of two queries differ on the user's own data.
struct DataComparison {
    // As bags of whole rows.
    Count firstRows = 0;
    Count secondRows = 0;
    Count onlyFirst = 0;
    Count onlySecond = 0;

    // In the columns that both results have.
    /// Columns in which no two rows of either result agree. Two grand totals need none.
    std::vector<std::string> key = {};
    std::optional<Count> changed = {};  // That key's values whose other columns differ. Nothing if there is no key.
    Count lost = 0;
    Count gained = 0;
    std::vector<ColumnChange> changedColumns = {};
    Count roundedRows = 0;  // They differ only in the last digits of floats, and count as the same.
    /// The rows that are changed, lost and gained. Its first column says which, and a few of each kind come first.
    Listing differences = {};

    /// If the results have different numbers of columns: those that the other lacks.
    std::array<std::vector<std::string>, 2> ownColumns = {};
    std::size_t sharedColumns = 0;
    std::array<Listing, 2> results = {};
    /// The same with partners on one line, and blank lines where a row has none. Not if an engine compared them.
    std::array<Listing, 2> aligned = {};
    std::optional<Parting> parting = {};
    std::string engine = {};  // As `Run` has it.
    std::string doubt = {};   // Why a difference in these rows does not show that the queries differ.
    std::vector<std::string> notes = {};

    bool differs() const { return onlyFirst > 0 || onlySecond > 0 || !ownColumns[0].empty() || !ownColumns[1].empty(); }
};

}  // namespace joinlens
