#pragma once

#include "model/present/grid.h"

namespace joinlens {

enum class Truth { True, False, Unknown };

/// A condition on some rows: with their values put in, and what it yields.
struct Tested {
    Truth truth = Truth::True;
    std::string working;
};

/// A few rows of each input of a join, with everything that happens to them.
struct RowMatching {
    struct Input {
        std::string name;
        std::vector<std::string> labels;
        std::vector<bool> lonely;  // It has no partner, here or among the rows that are not shown.
        std::size_t total = 0;
        bool kept = false;
    };
    struct Output {
        int left = -1;  // -1 for padding.
        int right = -1;
        std::optional<Tested> where = {};
        std::string droppedBy = {};  // By another step than WHERE.
    };
    struct Step {
        enum class Kind { Start, Pair, LeftAlone, RightAlone, Filter, End };
        Kind kind{};
        int left = -1;
        int right = -1;
        int output = -1;  // The row that it makes or tests.
    };

    std::array<Input, 2> inputs;
    std::vector<std::vector<Tested>> on;  // For each left row and each right row.
    std::vector<Output> outputs;
    std::vector<Step> steps;
    bool generated = false;
};

/// Nothing if the join was not run. Throws `SqlError` and `Interrupted`.
std::optional<RowMatching> rowMatchingOf(SqliteHost& engine, const QueryReport& report, JoinId id,
                                         bool hideValues = false);

std::string_view truthName(Truth truth);
std::string narration(const RowMatching& matching, const RowMatching::Step& step);

/// The rows of `after` and those that only `before` has, with the gained and the lost marked. Throws `Interrupted`.
TitledGrid changedRows(const SharedGrid& before, const SharedGrid& after, const Progress& progress);

}  // namespace joinlens
