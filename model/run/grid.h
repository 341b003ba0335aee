#pragma once

#include "model/base/progress.h"
#include "model/run/counts.h"

#include <any>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace joinlens {

struct GridColumn {
    std::string name;
    SqlType type = {};
    bool remark = false;  // It holds JoinLens's own words, not data.
};

struct Cell {
    Value value;
    bool padded = false;  // NULL because an outer join found no partner, as against a stored NULL.
    // Where two results are set against each other.
    bool absent = false;   // That result has no such row, so this is no value, not even NULL.
    bool changed = false;  // The other result has another value here.
};

enum class RowTone { Plain, Matched, LeftOnly, RightOnly };

/// A row that can be traced.
struct RowRef {
    std::variant<Step, TableId> place;
    std::any handle;  // Only the backend that made it can read it.
};

struct GridRow {
    std::vector<Cell> cells;
    RowTone tone = RowTone::Plain;
    Count position = 0;  // In its grid, before any arrangement.
    std::optional<RowRef> ref = {};
};

using Page = std::vector<GridRow>;

/// Rows that follow one another in a grid.
struct Stretch {
    Count first = 0;
    Count count = 0;
};

struct Arrangement {
    std::optional<std::size_t> sortColumn;  // NULL comes last.
    bool descending = false;
    std::string filter = {};  // Text that some cell must contain, in any case.

    bool isPlain() const { return !sortColumn && filter.empty(); }
};

class Grid;
using SharedGrid = std::shared_ptr<const Grid>;

/// Rows that are read a page at a time, by any thread but the UI's. What takes a `Progress` throws `Interrupted`.
class Grid {
public:
    virtual ~Grid() = default;

    virtual const std::vector<GridColumn>& columns() const = 0;
    virtual Count size() const = 0;
    /// Shorter than asked for only at the end.
    virtual Page page(Stretch rows, const Progress& progress) const = 0;
    virtual SharedGrid arranged(const Arrangement& arrangement, const Progress& progress) const = 0;
    /// Reads them page by page, unless it has a better way.
    virtual void visit(Stretch rows, const Progress& progress,
                       const std::function<void(const GridRow&)>& visitor) const;
    /// Whether it holds only some of the rows that it stands for.
    virtual bool isSample() const { return false; }
    /// Whether reading it asks an engine. It then also throws `SqlError`.
    virtual bool isRemote() const { return false; }
};

/// How many rows make a page of a view. Fewer, if they are wide.
Count pageRows(const Grid& grid);
/// As far as there are such rows.
void forEachRow(const Grid& grid, Stretch rows, const Progress& progress,
                const std::function<void(const GridRow&)>& visit);
std::vector<Row> valuesOf(const Grid& grid, const Progress& progress);

/// A grid with its first page at hand, so that it can be shown at once.
struct Listing {
    SharedGrid grid;  // Null if there are no such rows.
    std::shared_ptr<const Page> firstPage = {};

    explicit operator bool() const { return grid != nullptr; }
    Count size() const { return grid ? grid->size() : 0; }
};

Listing listingOf(SharedGrid grid, const Progress& progress);

}  // namespace joinlens
