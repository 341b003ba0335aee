#pragma once

#include "model/run/trace.h"

#include <map>
#include <optional>
#include <vector>

namespace joinlens {

/// A few rows of each input of a join: all of a small one, and else some that match, their partners, and some that
/// do not.
struct JoinSample {
    struct InputRow {
        Count position = 0;
        std::map<ColumnRef, Value> values = {};  // Of the columns that were read.
        bool lonely = false;                     // It has no partner, here or among the rows that are left out.
    };
    struct Pair {
        Truth truth = Truth::True;
        std::string_view unpairedBecause = {};  // What they are not, if they pass ON and still are no pair.
    };
    /// In the order of the left rows, each with its partners and then alone; then the right rows that are alone.
    struct Output {
        std::optional<std::size_t> left;
        std::optional<std::size_t> right;
        std::optional<Truth> where = {};     // If WHERE comes right after the join.
        std::optional<Step> droppedBy = {};  // If it does not.
    };

    std::vector<InputRow> left;
    std::vector<InputRow> right;
    std::vector<std::vector<Pair>> pairs;  // For each left row and each right row.
    std::vector<Output> outputs;

    const std::vector<InputRow>& side(Side which) const { return which == Side::Left ? left : right; }
};

/// From its rows and pairs.
void addOutputs(JoinSample& sample, const Join& join);

}  // namespace joinlens
