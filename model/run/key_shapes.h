// What a run can tell of the way in which a join's keys are spread.

#pragma once

#include "model/run/row_choice.h"

#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace joinlens {

/// The keys of one input of a join, apart from NULL.
struct KeyShape {
    Count keys = 0;
    Count inputRows = 0;
    /// The innermost relation that the keys come from, and how many of its rows are among those.
    std::optional<RelationId> origin = {};
    Count originRows = 0;
    bool repeatsAreCopies = true;                          // Its rows with one key agree in every column.
    std::vector<std::pair<JoinId, Side>> repeatedBy = {};  // The earlier joins that repeat its rows.

    bool repeatsInOrigin() const { return originRows > keys; }
};

/// The rows of one input that a join drops for want of their key, and that nothing else would have dropped.
struct Losses {
    RowExamples rows;
    Count nullKeys = 0;
    std::vector<Row> firstKeys = {};  // Of the others, each once.
    Count keys = 0;
    Count filtered = 0;  // Further rows, whose partner a filter has removed.
};

/// The rows of one input that have several partners, counting only the pairs that no later filter or join drops.
struct Repeats {
    struct Example {
        std::string label;
        std::vector<std::string> partners = {};
        std::vector<Row> values = {};  // For each partner, those that were asked for.
    };

    RowExamples rows;
    Count inputRows = 0;  // That have any partner.
    Count pairs = 0;
    Count mostPartners = 0;
    Count keys = 0;
    Count crossedKeys = 0;  // Those of them whose partners have several partners too.
    std::vector<Row> firstKeys = {};
    std::vector<Example> examples = {};  // Only if values were asked for, and not more than a thousand.
};

}  // namespace joinlens
