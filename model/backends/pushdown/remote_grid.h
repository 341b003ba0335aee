#pragma once

#include "model/backends/pushdown/inquiry.h"

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace joinlens::pushdown {

/// Rows that a grid is to list.
struct Listed {
    std::string purpose;
    Step about;
    /// A whole statement, whose columns begin with the grid's.
    std::string select = {};
    /// The same in an order that every page agrees on. A LIMIT can follow it.
    std::string ordered = {};
    /// The same with its columns as `v0`, `v1` and so on, for a FROM. Empty if they are not all known.
    std::string table = {};
    /// Empty for the engine's own names. The types are the engine's in any case.
    std::vector<GridColumn> columns = {};
    std::function<GridRow(const Row&)> shape = {};  // It must own what it reads.
    std::optional<Count> size = {};
    bool endsSoon = false;  // `select` has a small LIMIT of its own.
    SourceRange range = {};
    bool isAsWritten = false;  // The engine decides what columns it has.
};

/// Fetches the first rows, and the others when they are asked for. Throws `SqlError`.
SharedGrid listedGrid(const Inquiry& inquiry, Listed listed);
/// The same of some items of some rows. The first are the grid's columns, and `shape` may read the rest.
SharedGrid gridOfRows(const Inquiry& inquiry, const Rows& rows, const Items& items, Listed listed);

/// Of rows at hand.
SharedGrid gridOfLines(std::vector<GridColumn> columns, std::vector<GridRow> rows, bool isSample = false);

}  // namespace joinlens::pushdown
