#pragma once

#include "model/query/bound_script.h"
#include "model/run/data_comparison.h"

#include <array>
#include <string>
#include <vector>

namespace joinlens {

/// Places among the columns that two results share.
using SharedKey = std::vector<std::size_t>;

/// Which columns of two results stand for one another: by place if both have as many, and else by name.
struct ResultColumns {
    std::vector<std::array<std::size_t, 2>> shared;
    std::vector<std::string> names;  // Of those, as the first has them.
    std::array<std::vector<std::string>, 2> own;
    std::vector<SharedKey> likelyKeys;  // The likeliest first. Only the rows can tell whether one holds.
    bool areReordered = false;          // Both have the same names, in different places.

    std::vector<std::string> namesOf(const SharedKey& key) const;
    /// Adds what follows from the columns to a comparison of the shared ones.
    void complete(DataComparison& comparison) const;
};

ResultColumns resultColumns(const std::array<const BoundQuery*, 2>& queries,
                            const std::array<const Catalog*, 2>& catalogs);

}  // namespace joinlens
